"""A tool, the group that it belongs to, and the action that a call of it would take."""

from typing import TYPE_CHECKING, Awaitable, Callable

from system.errors import Failure

if TYPE_CHECKING:
    from agent.messages import ToolSpec
    from agent.receipts import Receipt
    from agent.turn import Turn
    from system.shapes import JsonIn, JsonOut

    Wording = str | Receipt | Callable[[JsonIn], str | Receipt]

# Risk classes. tools_registry/approvals.py says what each needs at each level of autonomy.
READ = "read"  # Looks at the device's own state.
WRITE = "write"  # Makes a small change to the agent's own data.
SENSITIVE = "sensitive"  # Reads beyond the device: the network, a bus, the camera.
DESTRUCTIVE = "destructive"  # Cannot be undone, or acts on the world.


class ToolError(Failure):
    """A tool's failure, written as the model reads it: "code: what to do next."."""

    def __init__(self, coded: str) -> None:
        code, colon, sentence = coded.partition(": ")
        super().__init__(*((code, sentence) if colon else ("failed", coded)))


class Action:
    """What one call would do, as a person is asked about it.

    `text` is what it would store or send: by default, each string in its arguments. `source` names
    where its result comes from, if that is outside text. What it stores `steers` if later
    conversations are given it unasked.

    `receipt` is what the user is shown once the call has succeeded, or a function that makes it of
    the result. Every action that changes something has one. It must tell no more than the call's
    arguments and result do, as guests read it too.

    A destructive action `is_reversible` if the next call can undo it, as with a switch. An app's
    permission then covers it, with no question at each call.
    """

    def __init__(
        self,
        risk: str,
        summary: str,
        scope: str = "",
        text: str | None = None,
        source: str = "",
        steers: bool = False,
        receipt: Wording = "",
        is_reversible: bool = False,
    ) -> None:
        self.risk = risk
        self.summary = summary
        self.scope = scope  # Narrows a lasting grant to part of the tool, such as one site.
        self.text = text
        self.source = source
        self.steers = steers
        self.receipt = receipt
        self.is_reversible = is_reversible


class Tool:
    """One thing that a model, the cable or an app can call.

    `assess` and `run` get arguments that match `parameters`. `run` also gets the turn that it
    serves, and with it the caller. Where others read the reply, `for_guests` is called in its
    place, and without one it is closed.
    """

    def __init__(
        self,
        name: str,
        description: str,
        parameters: JsonIn,
        assess: Callable[[JsonIn], Action],
        run: Callable[[JsonIn, Turn], Awaitable[JsonOut]],
    ) -> None:
        self.name = name
        self.parameters = parameters
        self.assess = assess
        self.run = run
        self.spec: ToolSpec = {"name": name, "description": description, "parameters": parameters}
        self.for_guests: Tool | None = None

    def open_to_guests(
        self,
        description: str = "",
        parameters: JsonIn | None = None,
        assess: Callable[[JsonIn], Action] | None = None,
        run: Callable[[JsonIn, Turn], Awaitable[JsonOut]] | None = None,
    ) -> "Tool":
        """Says that it tells nothing private, once the parts given here stand in for its own."""
        self.for_guests = Tool(
            self.name,
            description or self.spec["description"],
            parameters or self.parameters,
            assess or self.assess,
            run or self.run,
        )
        return self


class Group:
    """Tools that the model loads together. Until then it sees only `summary`.

    With `fetch`, they are got from elsewhere at each load, and their names start with the group's.
    While it is switched off, so are its `services`: those of `claw` that do the same for an app.
    """

    def __init__(
        self,
        name: str,
        summary: str,
        tools: list[Tool],
        fetch: Callable[[], Awaitable[list[Tool]]] | None = None,
        services: tuple[str, ...] = (),
    ) -> None:
        self.fetch = fetch
        self.services = services
        self.name = name
        self.summary = summary
        self.tools = tools


def require(arguments: JsonIn, *names: str) -> None:
    """For arguments that only some of a tool's actions need."""
    missing = [name for name in names if name not in arguments]
    if missing:
        action = arguments["action"]
        raise ToolError(f"bad_arguments: {action} needs {' and '.join(missing)}. Call it again.")


def filled(arguments: JsonIn, *names: str) -> list[str]:
    """Those that hold something. Some models send "" for each argument that they do not use."""
    return [name for name in names if arguments.get(name, "") != ""]
