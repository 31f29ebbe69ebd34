"""One chat while something is under way in it: its commands, its queue and its approval."""

import asyncio
from typing import TYPE_CHECKING, Any, Awaitable, Callable, Coroutine

from channels.channel import ChannelError
from system import log
from system.errors import Failure, explain
from system.events import ERROR

if TYPE_CHECKING:
    from channels.dispatcher import Dispatcher
    from channels.link import Fetch
    from channels.people import Person
    from channels.running import RunningLink

MAX_WAITING = 4  # So that one chat cannot fill the agent's queue.
MAX_NOTICES = 4  # Short answers on their way. A flood gets no more than these.
HELP = (
    "Write to me as you would to a person.\n"
    "/new starts a new conversation\n/stop stops what I am doing\n"
    "/allow and /deny answer a request for approval"
)
RESTARTED = "I was restarted while I worked for you. Send again whatever has had no answer."
_ANSWERS = {"/allow": "once", "/deny": "deny"}


class RemoteChat:
    def __init__(self, dispatcher: Dispatcher, address: str) -> None:
        self.session_id = 0  # Of the request that is with the agent.
        self._dispatcher = dispatcher
        self._address = address
        self._channel, _, self._chat = address.partition(":")
        self._queue: list[tuple[Person, str, Fetch | None]] = []  # The first is being answered.
        self._asking: asyncio.Task[Any] | None = None
        self._shown_approval = 0
        self._notices = 0

    @property
    def is_busy(self) -> bool:
        return bool(self._queue or self._notices)

    def greet(self, sender: str) -> None:
        self._notify("You are paired. " + HELP, sender)

    def tell_of_restart(self, sender: str) -> None:
        self._notify(RESTARTED, sender)

    def take(self, person: Person, text: str, fetch: Fetch | None) -> None:
        command = text.lower().partition("@")[0]  # In a group it comes as /new@name_bot.
        if command in _ANSWERS:
            notice = self._answer(person, _ANSWERS[command])
        elif command == "/stop":
            has_stopped = self._drop(lambda other: person.is_owner or other.sender == person.sender)
            notice = "Stopped." if has_stopped else "Nothing of yours is running."
        elif command in ("/help", "/start"):
            notice = HELP
        elif len(self._queue) > MAX_WAITING:
            notice = "Too many of your messages are waiting. Send that one again shortly."
        else:
            self._queue.append((person, "/new" if command == "/new" else text, fetch))
            if not self._asking:
                self._mark_unanswered(person.sender)
                self._ask_next()
            return
        if notice:
            self._notify(notice, person.sender)

    def drop_requests_of(self, person_id: int) -> None:
        self._drop(lambda person: person.id == person_id)

    async def relay_approval(self) -> None:
        approval = self._dispatcher.approvals.waiting_in(self.session_id)
        turn = self._dispatcher.agent.turn_in(self.session_id)
        if not (approval and turn and self._queue) or turn.origin != self._channel:
            return  # The conversation is also open to the screen and to schedules.
        person = self._queue[0][0]
        if person.is_owner:
            self._shown_approval = approval.id
            await self._deliver(lambda link: link.channel.ask(self._chat, approval), person.sender)
        else:
            self._notify("Waiting for the owner to approve that on the device.", person.sender)

    async def send(self, text: str, sender: str) -> str:
        return await self._deliver(lambda link: link.send(self._chat, text), sender)

    def _answer(self, person: Person, answer: str) -> str:
        if not person.is_owner:
            return "Only the owner can answer a request for approval."
        is_taken = self._dispatcher.approvals.answer(self._shown_approval, answer)
        return "" if is_taken else "No request for approval is waiting here."

    def _drop(self, matches: Callable[[Person], bool]) -> bool:
        has_match = any(matches(each[0]) for each in self._queue)
        self._queue = self._queue[:1] + [each for each in self._queue[1:] if not matches(each[0])]
        if self._asking and matches(self._queue[0][0]):
            self._asking.cancel()
        return has_match

    def _ask_next(self) -> None:
        self._asking = None
        if self._queue:
            self._asking = asyncio.create_task(self._serve(*self._queue[0]))
            asyncio.create_task(self._move_on_after(self._asking))

    async def _move_on_after(self, asking: asyncio.Task[Any]) -> None:
        # Apart from `_serve`, whose `finally` would not run if it were cancelled before its start.
        try:
            await asking
        except asyncio.CancelledError:
            pass
        finally:
            self.session_id = 0
            self._queue.pop(0)
            self._ask_next()
            self._mark_if_answered()

    def _mark_unanswered(self, sender: str) -> None:
        """Now, before the channel saves its cursor, so that a power cut is never silent."""
        link = self._dispatcher.links.get(self._channel)
        try:
            if link and link.kind.pairs:  # A camera could not be told: it is yet to connect.
                self._dispatcher.chats.mark_unanswered(self._address, sender)
        except OSError as error:
            log.warning(explain(error).message)

    def _mark_if_answered(self) -> None:
        try:
            if not self.is_busy:
                self._dispatcher.chats.mark_answered(self._address)
        except OSError as error:
            log.warning(explain(error).message)

    async def _serve(self, person: Person, text: str, fetch: Fetch | None) -> None:
        dispatcher, sender = self._dispatcher, person.sender
        try:
            self.session_id = dispatcher.chats.open(self._address, sender, afresh=text == "/new")
            if text == "/new":
                await self.send("This is a new conversation.", sender)
                return
            text, photos = await fetch() if fetch else (text, [])
            turn = await dispatcher.agent.ask(text, self.session_id, person.caller, photos)
        except (Failure, OSError) as error:
            await self.send(explain(error).message, sender)
            return
        if not await self.send(turn.reply, sender):
            await self._deliver(lambda link: link.channel.finished(self._chat, turn), sender)

    def _notify(self, text: str, sender: str) -> None:
        if self._notices < MAX_NOTICES:
            self._notices += 1
            asyncio.create_task(self._count_off(self.send(text, sender)))

    async def _count_off(self, notice: Coroutine[Any, Any, str]) -> None:
        try:
            await notice
        finally:
            self._notices -= 1
            self._mark_if_answered()

    async def _deliver(self, act: Callable[[RunningLink], Awaitable[None]], sender: str) -> str:
        """Returns why it failed, having told the owner, or nothing."""
        link = self._dispatcher.links.get(self._channel)
        try:
            if not link:
                raise ChannelError("The channel is off.")
            if not link.person(sender):
                raise ChannelError("That chat is no longer paired.")
            await act(link)
            return ""
        except (Failure, OSError) as error:
            reason = str(error)
        except Exception as error:
            log.exception("a send failed", error)
            reason = "The firmware hit a fault."
        problem = (
            f"A message to {link.kind.title if link else self._channel} was not sent. {reason}"
        )
        self._report(problem)
        return problem

    def _report(self, problem: str) -> None:
        dispatcher = self._dispatcher
        log.warning(problem)
        dispatcher.events.emit(ERROR, {"text": problem})
        if session_id := dispatcher.chats.session(self._address):
            notice = {"role": "notice", "outcome": "error", "content": problem}
            try:
                dispatcher.conversations.get(session_id).append(notice)
            except OSError as error:
                log.warning(explain(error).message)
