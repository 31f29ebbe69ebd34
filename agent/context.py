"""Keeps a conversation within the model's context window, and calls the model with it."""

from typing import TYPE_CHECKING

from agent import history
from agent.answerer import Answerer
from agent.instructions import system_prompt
from agent.providers.errors import ModelError
from agent.providers.route import Route
from agent.summary import excerpted, summarise
from agent.turn import THINKING, Narrator, TurnFailed
from memory.search.forgotten import FORGOTTEN
from system import text
from system.errors import HardwareError
from system.pacing import Pacer

if TYPE_CHECKING:
    from agent.messages import ToolSpec
    from agent.providers.model import Model
    from agent.providers.prompt import Prompt
    from agent.providers.reply import Reply
    from agent.turn import Turn
    from memory.messages import Message

BYTES_PER_TOKEN = 3  # Cautious: English has about four, Chinese about three.
MAX_PROMPT_BYTES = 512 * 1024  # Whatever the model takes, the heap must hold it too.
PHOTO_TOKENS = 1300  # About what the services count for 720 x 1280.
KEPT_PERCENT = 50  # A trim frees plenty, so that the cached prefix then lasts many turns.
_RESULT_BYTES = (4000, 1000, 250)  # Cuts to try, when one turn outgrows the fallback's window.
_CUT = " [cut to fit this model's context]"
_MAY_BE_BLIND = "\nThis model may not take pictures. The photo is on the SD card."


class Context:
    """The prompt of one turn. Each message is encoded once, and later calls only add to it."""

    def __init__(
        self, model: Model, turn: Turn, instructions: list[str], tools: list[ToolSpec]
    ) -> None:
        self._instructions = instructions
        self._model = model
        self._turn = turn
        self._conversation = turn.conversation
        self._tools = tools
        self._is_loaded = False
        self._room_bytes = self._underestimate_bytes = 0
        self._route = Route(model)
        if self._route.has_fallback:  # It may have to be told all that was done.
            self._conversation.keep_steps()
        self._follow_route()

    def set_tools(self, tools: list[ToolSpec]) -> None:
        if tools != self._tools:
            self._tools = tools
            self._prompt.set_tools(tools)

    def record(self, message: Message) -> None:
        """Saves a finished step, and adds it to the prompt."""
        self._turn.save(message)
        self._prompt.append(message)

    def hold(self, message: Message) -> None:
        """As `record`, but it is saved with the next record, or before a tool changes anything."""
        self._turn.held.append(message)
        self._prompt.append(message)

    async def call_model(self) -> Reply:
        route, turn = self._route, self._turn
        while True:
            try:
                reply = await self._call_service()
            except ModelError as error:
                await route.recover(error, Narrator(turn))
                if route.service is not self._prompt.service:
                    self._follow_route()
            else:
                turn.answerer = Answerer(route.service, route.detour, self._model.has_others)
                return reply

    def _follow_route(self) -> None:
        """Starts on the whole conversation, in the words of the service that is to be asked."""
        self._skip = 0  # Past this, and by these cuts, only the fallback's view is narrowed.
        self._cuts = 0
        if detour := self._route.detour:
            self._turn.log(detour)
        self._start_prompt(self._conversation.summary)

    async def _call_service(self) -> Reply:
        if not self._is_loaded:
            await self._load()
        while True:
            for photo in self._turn.photos[self._prompt.photo_count :] if self._is_loaded else ():
                self._prompt.append_photo(photo, photo.media_type)
            if not self._is_loaded or self._excess_bytes() > 0:
                await self._trim(self._room_bytes * KEPT_PERCENT // 100)
                continue
            self._turn.enter(THINKING)
            try:
                reply = await self._route.complete(
                    self._prompt, Narrator(self._turn), self._turn.offline_wait_s
                )
            except HardwareError as error:
                raise TurnFailed("The photo could not be sent. " + error.message)
            except ModelError as error:
                if self._turn.photos and error.code in ("bad_request", "model"):
                    if not all(hasattr(photo, "is_optional") for photo in self._turn.photos):
                        raise ModelError(error.code, error.message + _MAY_BE_BLIND)
                    self._turn.photos, self._turn.is_blind = [], True
                    self._start_prompt(self._conversation.summary)
                    await self._load()
                    continue
                if error.code != "overflow":
                    raise
                # The window is smaller than we were told, so go by what the service refused.
                self._room_bytes = self._weight_bytes() - self._fixed_bytes
                await self._trim(self._room_bytes * KEPT_PERCENT // 100)
                continue
            counted_bytes = reply.prompt_tokens * BYTES_PER_TOKEN
            self._underestimate_bytes = max(0, counted_bytes - self._weight_bytes())
            return reply

    def _start_prompt(self, summary: str) -> None:
        self._prompt: Prompt = self._model.prompt(
            system_prompt(summary, self._instructions), self._tools, self._route.service
        )
        self._is_loaded = False
        self._underestimate_bytes = 0
        self._fixed_bytes = self._weight_bytes()
        input_tokens = self._prompt.context_tokens - self._prompt.reserve_tokens
        self._budget_bytes = min(MAX_PROMPT_BYTES, input_tokens * BYTES_PER_TOKEN)
        self._room_bytes = self._budget_bytes - self._fixed_bytes

    def _weight_bytes(self) -> int:
        """The prompt's size, with each photo as the text that has as many tokens."""
        return self._prompt.text_size + self._prompt.photo_count * PHOTO_TOKENS * BYTES_PER_TOKEN

    def _excess_bytes(self) -> int:
        return self._weight_bytes() + self._underestimate_bytes - self._budget_bytes

    async def _load(self) -> None:
        """Stops as soon as the history is over the budget, however long it is."""
        if not self._skip:
            summary = await history.summary(self._conversation)
            if summary != self._conversation.summary:
                self._start_prompt(summary)
        pacer = Pacer()
        for turn in history.turns(self._conversation.messages(self._skip)):
            for message in await history.corrected(turn):
                self._prompt.append(self._cut(message))
                if self._excess_bytes() > 0:
                    return
                await pacer.rest()
        self._is_loaded = True

    def _cut(self, message: Message) -> Message:
        if not self._cuts or message["role"] != "tool":
            return message
        max_bytes = _RESULT_BYTES[self._cuts - 1]
        return message | {"content": text.clip(message["content"], max_bytes, _CUT)}

    async def _trim(self, kept_bytes: int) -> None:
        """Drops at least one whole turn from the model's view, never the one that is running."""
        start = max(self._skip, self._conversation.skip)
        skip = self._conversation.turn_start_within(kept_bytes)
        if skip <= start:
            skip = self._conversation.turn_start_within(0)
        if self._route.detour:
            await self._narrow(skip, skip > start)
            return
        if skip <= start:
            raise TurnFailed(self._outgrown())
        mark = FORGOTTEN.mark
        room_bytes = max(0, self._room_bytes)
        summary = await summarise(self._model, self._route, self._turn, skip, room_bytes)
        self._conversation.update(skip=skip, summary=summary, summary_mark=[mark])
        self._turn.log("Summarised earlier messages")
        self._start_prompt(summary)
        await self._load()

    async def _narrow(self, skip: int, drops_turns: bool) -> None:
        """Stores nothing, so that the first model finds the conversation whole when it is back."""
        if not drops_turns:
            if self._cuts == len(_RESULT_BYTES):
                raise ModelError("overflow", "This task does not fit in its context.")
            self._cuts += 1
        self._skip = skip
        self._start_prompt(await excerpted(self._conversation, skip, max(0, self._room_bytes)))
        await self._load()

    def _outgrown(self) -> str:
        if self._turn.steps:
            return "This task outgrew the model's context. Say “continue” to go on from a summary."
        return (
            "That message does not fit in the model's context. "
            "Send a shorter one, or choose a model with a larger context."
        )
