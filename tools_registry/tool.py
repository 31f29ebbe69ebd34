"""A tool, the group that it belongs to, and the action that a call of it would take."""

from typing import TYPE_CHECKING, Awaitable, Callable

from system.errors import Failure

if TYPE_CHECKING:
    from agent.messages import ToolSpec
    from agent.turn import Turn
    from system.shapes import JsonIn, JsonOut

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
    """What one call would do, as a person is asked about it."""

    def __init__(self, risk: str, summary: str, scope: str = "") -> None:
        self.risk = risk
        self.summary = summary
        self.scope = scope  # Narrows a lasting grant to part of the tool, such as one site.


class Tool:
    """One thing that a model, the cable or an app can call.

    `assess` and `run` get arguments that match `parameters`. `run` also gets the turn that it
    serves, and with it the caller.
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


class Group:
    """Tools that the model loads together. Until then it sees only `summary`.

    With `fetch`, they are got from elsewhere at each load, and their names start with the group's.
    """

    def __init__(
        self,
        name: str,
        summary: str,
        tools: list[Tool],
        fetch: Callable[[], Awaitable[list[Tool]]] | None = None,
    ) -> None:
        self.fetch = fetch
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
