"""The arguments and results that the bus tools share."""

from typing import TYPE_CHECKING, Awaitable, Callable

from drivers import access
from drivers.buses.line_format import PARITIES, LineFormat
from tools_registry import schema
from tools_registry.tool import Action, Tool, ToolError

if TYPE_CHECKING:
    from agent.turn import Turn
    from system.shapes import JsonIn, JsonOut

BYTES = {"type": "array", "items": schema.integer(0, 255)}
PARITY = schema.choice(*PARITIES)
STOP_BITS = schema.integer(1, 2)
_SHOWN_BYTES = 64
_LISTED_FOR_A_MODEL = 256  # Past this the list of numbers would crowd `hex` out of the result.


def bus_tool(
    name: str,
    description: str,
    parameters: JsonIn,
    assess: Callable[[JsonIn], Action],
    run: Callable[[JsonIn, Turn], Awaitable[JsonOut]],
) -> Tool:
    async def run_on_port(arguments: JsonIn, turn: Turn) -> JsonOut:
        try:
            return await run(arguments, turn)
        except OSError as error:
            raise access.failure("port", error)

    return Tool(name, description, parameters, assess, run_on_port)


def baud(default: int) -> JsonIn:
    return schema.integer(300, 921_600, f"Default {default}")


def line_format(arguments: JsonIn, default_baud: int) -> LineFormat:
    get = arguments.get
    framing = get("data_bits", 8), get("parity", "none"), get("stop_bits", 1)
    return LineFormat(get("baud", default_baud), *framing)


def limited(data: bytes, most: int) -> bytes:
    if not 1 <= len(data) <= most:
        raise ToolError(f"bad_arguments: send 1 to {most} bytes at a time.")
    return data


def shown(data: bytes) -> str:
    """For the person who is asked."""
    more = f" … ({len(data)} bytes)" if len(data) > _SHOWN_BYTES else ""
    return data[:_SHOWN_BYTES].hex(" ").upper() + more


def payload(data: bytes, turn: Turn) -> dict[str, object]:
    spelled = data.hex() or ""  # For no bytes, MicroPython's hex() gives bytes.
    is_listed = turn.is_detached or len(data) <= _LISTED_FOR_A_MODEL
    return dict({"bytes": list(data)} if is_listed else {}, length=len(data), hex=spelled)


def require_port(arguments: JsonIn, key: str, name: str, place: str) -> None:
    if arguments.get(key, name).strip().lower() != name:
        raise ToolError(
            f'bad_port: only {place} is open to tools. Give {key} "{name}", or omit it.'
        )
