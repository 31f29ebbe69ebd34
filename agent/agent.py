"""Takes requests and starts their turns.

The person at the device has a lane of their own, so nothing else can keep them waiting. All other
requests share a second lane, first come first served, which a turn leaves to wait for an approval.
"""

from typing import TYPE_CHECKING, Awaitable, Callable

from agent import audience, setback
from agent.caller import AT_DEVICE
from agent.events import TURN_FINISHED, TURN_STARTED
from agent.loop import Loop
from agent.queue import LANE, OWN_LANE, RequestQueue
from agent.run import TurnRun
from agent.turn import APART, Turn
from memory.conversation import AWAY
from system import files, keys
from system.errors import Failure, explain

if TYPE_CHECKING:
    from agent.caller import Caller
    from agent.hooks import Hooks
    from agent.loop import Toolbox
    from agent.providers.model import Model
    from agent.queue import Ticket
    from agent.turn import Photo
    from memory.conversations import Conversations
    from memory.messages import Message
    from memory.scratch import Scratch
    from system.events import Events
    from system.settings import Settings

    Quoted = tuple[str, str]  # Outside text that follows the asker's own words, and its source.

MAX_TEXT_BYTES = 32 * 1024
OFFLINE_WAIT_S = 300  # For an asker who is not there to try again.


class Agent:
    """The way to a turn, for every caller."""

    def __init__(
        self,
        model: Model,
        toolbox: Toolbox,
        hooks: Hooks,
        conversations: Conversations,
        settings: Settings,
        events: Events,
    ) -> None:
        self.turn: Turn | None = None  # In the device's own lane, as is `last_turn`.
        self.last_turn: Turn | None = None
        # While set, it answers in the device's own lane, in place of the model and its tools.
        self.stand_in: Callable[[Turn], Awaitable[Message]] | None = None
        self.queue = RequestQueue()
        self._model = model
        self._loop = Loop(model, toolbox, hooks)
        self._conversations = conversations
        self._settings = settings
        self._events = events
        self._last_request_id = 0
        self._runs: list[TurnRun] = []
        self._setbacks = setback.Setbacks()

    @property
    def state(self) -> str:
        if self.turn is None:
            return "idle"
        return "waiting_user" if self.turn.is_waiting_for_user else "busy"

    @property
    def can_answer(self) -> bool:
        return bool(self.stand_in) or self._model.is_configured

    @property
    def turns(self) -> list[Turn]:
        """All that are running, oldest first."""
        return [run.turn for run in self._runs]

    def turn_in(self, session_id: int) -> Turn | None:
        run = self._run_in(session_id)
        return run.turn if run else None

    def setback_in(self, session_id: int) -> setback.Setback | None:
        """How its last turn fell short, if it did."""
        if self._run_in(session_id):
            return None
        return self._setbacks.find(self._conversations.get(session_id))

    def is_free_for_device(self, session_id: int) -> bool:
        return not (self.turn or self._run_in(session_id))

    def submit(self, text: str, session_id: int) -> int:
        """Starts a turn for the person at the device. Returns the request's id."""
        if not self.is_free_for_device(session_id):
            raise Failure("chat_busy", "The agent is still working. Wait, or stop it first.")
        check(text)
        self.turn = self._begin(text, session_id, AT_DEVICE)
        self.start(self.turn)
        return self.turn.request_id

    async def ask(
        self,
        text: str | None,
        session_id: int,
        caller: Caller,
        photos: list[Photo] | None = None,
        is_patient: bool = False,
        quoted: Quoted | None = None,
    ) -> Turn:
        """Waits for the shared lane, and returns the ended turn. If `is_patient`, for Wi-Fi too.

        Without a text it takes up the last turn, which did not finish.
        """
        check(text)
        ticket = self.join(session_id, caller)
        async with ticket:
            await self.wait_until_ready(ticket)
            run = self.start_in(ticket, text, session_id, caller, quoted)
            run.turn.photos += photos or []
            run.turn.offline_wait_s = OFFLINE_WAIT_S if is_patient else 0
            return await run.wait()

    async def ask_apart(self, turn: Turn) -> Turn:
        """As `ask`, for a turn from `apart`. It waits for Wi-Fi too, and its reply may be empty."""
        async with self.queue.join((LANE, "")):
            return await self.start(turn).wait()

    def join(self, session_id: int, caller: Caller) -> Ticket:
        """A place in the caller's lane. While its conversation is busy, it holds nobody up."""
        if caller is AT_DEVICE:
            return self.queue.join((OWN_LANE, ""), 0, lambda: self.is_free_for_device(session_id))
        return self.queue.join((LANE, ""), caller.person_id, lambda: not self._run_in(session_id))

    async def wait_until_ready(self, ticket: Ticket) -> None:
        """`submit` takes no ticket, so it may have come in since this one was called."""
        await self._events.until((TURN_FINISHED,), ticket.is_ready)

    def start_in(
        self,
        ticket: Ticket,
        text: str | None,
        session_id: int,
        caller: Caller,
        quoted: Quoted | None = None,
    ) -> TurnRun:
        """Starts the turn of a ticket from `join` that has been called, and is ready."""
        turn = self._begin(text, session_id, caller, quoted)
        if caller is AT_DEVICE:
            self.turn = turn
        else:
            turn.on_wait_for_user = lambda: self.queue.step_aside(ticket)
        return self.start(turn)

    def apart(self, text: str, briefing: str, scratch: Scratch, caller: Caller) -> Turn:
        """A turn that no conversation shows or keeps, and that holds none up.

        `briefing` follows the text for the model, and is no part of what recall looks for.
        """
        check(text)
        self._last_request_id += 1
        scratch.append(self._conversations.opening(text + briefing))
        turn = Turn(self._last_request_id, text, scratch, self._events, caller)
        turn.shown_in, turn.offline_wait_s = APART, OFFLINE_WAIT_S
        return turn

    async def wait_until_free(self, session_id: int) -> None:
        while turn := self.turn_in(session_id):
            await turn.ended.wait()

    def start(self, turn: Turn) -> TurnRun:
        """Runs a turn whose request is already stored, outside both lanes."""
        if self.stand_in and turn is self.turn:
            turn.receipts.has_caveat = False  # What the host does is not known here.
            work = self.stand_in(turn)
        else:
            work = self._loop.run(turn, self._settings[keys.MAX_STEPS])
        run = TurnRun(turn, work, self._settings[keys.STALL_TIMEOUT_S], self._forget)
        self._runs.append(run)
        said = "" if turn.is_resumed else turn.request
        turn.emit(TURN_STARTED, {"text": said, "origin": turn.origin})
        return run

    def cancel(self, session_id: int | None = None) -> bool:
        """Stops that conversation's turn, or else the device's own. False if there is none."""
        if session_id is None:
            session_id = self.turn.session_id if self.turn else 0
        run = self._run_in(session_id)
        return run.cancel() if run else False

    def delete_session(self, session_id: int) -> None:
        self._require(session_id)
        if self._run_in(session_id):
            raise Failure("chat_busy", "The agent is working in that conversation. Stop it first.")
        self._conversations.delete(session_id)

    def _begin(
        self, text: str | None, session_id: int, caller: Caller, quoted: Quoted | None = None
    ) -> Turn:
        self._require(session_id)
        conversation = self._conversations.get(session_id)
        if conversation.is_away:
            raise Failure("no_card", AWAY)
        request = text or setback.GO_ON
        try:
            files.require_room(len(request.encode()))  # The reserve is then there for its reply.
            caller = audience.admit(caller, conversation)
            turn = Turn(self._last_request_id + 1, request, conversation, self._events, caller)
            if quoted:
                turn.outside.note(quoted[1])
            if text:
                self._conversations.begin_turn(session_id, text)
            else:
                setback.take_up(turn)
            if quoted and quoted[0]:  # Apart, so that memory never takes it for the asker's.
                conversation.append({"role": "context", "content": quoted[0]})
        except OSError as error:
            raise Failure("storage", explain(error).message)
        self._last_request_id += 1
        return turn

    def _require(self, session_id: int) -> None:
        if not self._conversations.exists(session_id):
            raise Failure("no_such_session", f"There is no conversation {session_id}.")

    def _run_in(self, session_id: int) -> TurnRun | None:
        for run in self._runs:
            if run.turn.shown_in == session_id:
                return run
        return None

    def _forget(self, run: TurnRun) -> None:
        self._runs.remove(run)
        self._setbacks.note_end(run.turn.shown_in, run.is_saved)
        if run.turn is self.turn:
            self.turn, self.last_turn = None, run.turn
        self.queue.stir((LANE, ""))
        self.queue.stir((OWN_LANE, ""))


def check(text: str | None) -> None:
    if text is None:
        return
    if not text.strip():
        raise Failure("empty_text", "The message is empty.")
    if len(text.encode()) > MAX_TEXT_BYTES:
        raise Failure("text_too_long", f"A message holds at most {MAX_TEXT_BYTES} bytes.")
