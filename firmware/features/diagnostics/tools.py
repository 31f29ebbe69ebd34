"""hw_diag: the state of the Tab5's own parts, and its free pins."""

from typing import TYPE_CHECKING, Any, Awaitable, Callable

from tools_registry import schema
from tools_registry.tool import (
    DESTRUCTIVE,
    READ,
    SENSITIVE,
    Action,
    Group,
    Tool,
    ToolError,
    require,
)

if TYPE_CHECKING:
    from agent.turn import Turn
    from system.shapes import JsonIn, JsonOut

_LEVELS = {"high": True, "low": False, "release": None}


def group(actions: list[str], read: Callable[[str], Awaitable[dict[str, Any]]], pins: Any) -> Group:
    """`read` gives the report for each of `actions`, to which gpio is added."""

    def assess(arguments: JsonIn) -> Action:
        action = arguments["action"]
        if action == "gpio":
            return _assess_pin(arguments, pins.numbers)
        if "pin" in arguments or "set" in arguments:
            raise ToolError("bad_arguments: only gpio takes pin and set. Call it again.")
        if action == "i2c_scan":
            return Action(SENSITIVE, "Scan the internal I2C bus", action)
        return Action(READ, "Read the state of: " + action)

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        if arguments["action"] != "gpio":
            return await read(arguments["action"])
        if "set" in arguments:
            pins.drive(arguments["pin"], _LEVELS[arguments["set"]])
        report: dict[str, Any] = pins.describe(arguments["pin"])
        return report

    tool = Tool(
        "hw_diag",
        "Read this device's clock chip (rtc), battery (power), power switches, internal I2C bus, "
        "motion sensor (imu), storage or volume. gpio reads a free pin, or with set drives it.",
        schema.record(
            "action",
            action=schema.choice(*(actions + ["gpio"])),
            pin={"type": "integer", "description": "One of " + _listed(pins.numbers)},
            set=schema.choice(*sorted(_LEVELS)),
        ),
        assess,
        run,
    )
    return Group("hardware", "battery, motion sensor, clock chip, storage, GPIO pins", [tool])


def tab5_claw_tools(hw_diag: Tool) -> list[Tool]:
    """Tab5-claw has a tool for each action, such as hw_diag_rtc."""

    def tool(action: str) -> Tool:
        fixed = {"action": action}
        return Tool(
            "hw_diag_" + action,
            "",
            schema.record(**others),
            lambda arguments: hw_diag.assess(arguments | fixed),
            lambda arguments, turn: hw_diag.run(arguments | fixed, turn),
        )

    others = dict(hw_diag.parameters["properties"])
    return [tool(action) for action in others.pop("action")["enum"]]


def _assess_pin(arguments: JsonIn, free: tuple[int, ...]) -> Action:
    require(arguments, "pin")
    pin = arguments["pin"]
    if pin not in free:
        raise ToolError(f"bad_pin: GPIO{pin} is not free. The free pins are {_listed(free)}.")
    if "set" not in arguments:
        return Action(SENSITIVE, f"Read GPIO{pin}", f"read gpio{pin}")
    level = arguments["set"]
    summary = f"Release GPIO{pin}" if level == "release" else f"Drive GPIO{pin} {level}"
    return Action(DESTRUCTIVE, summary, f"set gpio{pin}")


def _listed(numbers: tuple[int, ...]) -> str:
    return ", ".join(str(number) for number in numbers)
