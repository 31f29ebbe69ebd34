"""Where other parts observe a turn, change it, or refuse a step of it."""

from typing import TYPE_CHECKING, Any, Callable

from agent.instructions import OVERHEARD
from system import log

if TYPE_CHECKING:
    from agent.turn import Turn
    from memory.conversation import Conversation
    from memory.messages import Message
    from system.shapes import JsonIn


class Call:
    """A tool call whose arguments have been checked. `result` or `error` is set once it ends."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.arguments: JsonIn = {}
        self.result: JsonIn = {}
        self.error: str | None = None


class Objection:
    """A hook's doubt of a final reply. With `retry` the model reads `text`, else it follows."""

    def __init__(self, text: str, retry: bool) -> None:
        self.text = text
        self.retry = retry


class Hook:
    """The points of a turn. Override those you need, and keep your data in `turn.state`.

    An observer that raises is logged and passed over. An interceptor or approver that raises
    stops the call or the reply, so a broken guard never lets anything through.

    Every hook runs in every turn. But where others read the reply, the model is given a hook's
    instructions and notes only if it `is_for_guests`.
    """

    is_for_guests = False

    def instructions(self, conversation: Conversation) -> str:
        """Joins the system prompt. A change to it costs the conversation its cached prefix."""
        return ""

    async def before_turn(self, turn: Turn) -> str | None:
        """Observer. What it returns is stored after the user's message, for the model alone."""

    async def before_model(self, turn: Turn) -> None:
        """Interceptor. Raise TurnFailed to end the turn."""

    async def after_model(self, turn: Turn, message: Message) -> None:
        """Observer."""

    async def before_tool(self, turn: Turn, call: Call) -> None:
        """Interceptor. It may change the arguments, which are checked again, or raise ToolError."""

    async def approve(self, turn: Turn, call: Call) -> None:
        """Approver. It sees the final arguments before a person does, and raises to refuse."""

    async def after_tool(self, turn: Turn, call: Call) -> None:
        """Observer. It may add to the result before the model reads it."""

    async def review(self, turn: Turn, reply: str) -> Objection | None:
        """Interceptor of the final reply."""


class Hooks:
    """All hooks, run in the order of adding."""

    def __init__(self) -> None:
        self._methods: dict[str, list[tuple[Hook, Callable[..., Any]]]] = {
            name: [] for name in Hook.__dict__ if name[0] != "_" and callable(getattr(Hook, name))
        }

    def add(self, hook: Hook) -> None:
        for name, methods in self._methods.items():
            if getattr(type(hook), name) is not getattr(Hook, name):
                methods.append((hook, getattr(hook, name)))

    def instructions(self, turn: Turn) -> list[str]:
        is_private = turn.caller.sees_private
        return ([] if is_private else [OVERHEARD]) + [
            text
            for hook, method in self._methods["instructions"]
            if (is_private or hook.is_for_guests) and (text := method(turn.conversation))
        ]

    async def observe(self, point: str, turn: Turn, *arguments: object) -> list[str]:
        """What the hooks had to say, of what this turn may hear."""
        answers = []
        for hook, method in self._methods[point]:
            try:
                answer = await method(turn, *arguments)
                if answer and (turn.caller.sees_private or hook.is_for_guests):
                    answers.append(answer)
            except Exception as error:
                log.exception("a hook failed at " + point, error)
        return answers

    async def intercept(self, point: str, *arguments: object) -> Objection | None:
        """The first objection, if any hook has one."""
        for _, method in self._methods[point]:
            objection: Objection | None = await method(*arguments)
            if objection:
                return objection
        return None
