"""hw_diag: the state of the Tab5's own parts, and its free pins."""

from typing import TYPE_CHECKING, Callable

from drivers.devices import answering
from system import files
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
    from drivers.audio.path import Audio
    from drivers.devices import Devices
    from drivers.imu.motion import Motion
    from system.card import Card
    from system.clock import Clock
    from system.shapes import JsonIn, JsonOut
    from tools_registry.registry import Registry

_LEVELS = {"high": True, "low": False, "release": None}


def hw_diag(devices: Devices, clock: Clock, card: Card, imu: Motion, audio: Audio) -> Tool:
    pins = devices.get("gpio")
    reports: dict[str, Callable[[], JsonOut]] = {
        "rtc": lambda: describe_rtc(devices, clock),
        "power": lambda: devices.get("battery").describe(),
        "switches": lambda: devices.get("switches").describe(),
        "i2c_scan": lambda: devices.get("internal_bus").describe(),
        "storage": lambda: {
            "flash_free_bytes": files.free_bytes("/flash"),
            "card": card.describe(),
        },
        "imu": imu.describe,
        "audio_volume": audio.describe,
    }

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
        if arguments["action"] == "imu":
            await imu.started()
        if arguments["action"] != "gpio":
            return reports[arguments["action"]]()
        if "set" in arguments:
            pins.drive(arguments["pin"], _LEVELS[arguments["set"]])
        return dict(pins.describe(arguments["pin"]))

    return Tool(
        "hw_diag",
        "Read this device's clock chip (rtc), battery (power), power switches, internal I2C bus, "
        "motion sensor (imu), storage or volume. gpio reads a free pin, or with set drives it.",
        schema.record(
            "action",
            action=schema.choice(*(sorted(reports) + ["gpio"])),
            pin={"type": "integer", "description": "One of " + _listed(pins.numbers)},
            set=schema.choice(*sorted(_LEVELS)),
        ),
        assess,
        run,
    )


def group(registry: Registry, hw_diag: Tool) -> Group:
    """Also adds, unlisted, Tab5-claw's tool for each action, such as hw_diag_rtc."""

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
    summary = "battery, motion sensor, clock chip, storage, GPIO pins"
    for action in others.pop("action")["enum"]:
        registry.add_unlisted("hardware", tool(action))
    return Group("hardware", summary, [hw_diag])


def describe_rtc(devices: Devices, clock: Clock) -> JsonOut:
    with answering("clock chip"):
        chip = devices.get("rtc")
        report, kept = chip.describe(), chip.read()
    ahead_s = kept - clock.now() if kept and clock.is_set else None
    time = kept and clock.iso(kept)
    return dict(report, valid=kept is not None, time=time, ahead_of_system_s=ahead_s)


def _assess_pin(arguments: JsonIn, free: tuple[int, ...]) -> Action:
    require(arguments, "pin")
    pin = arguments["pin"]
    if pin not in free:
        raise ToolError(f"bad_pin: GPIO{pin} is not free. The free pins are {_listed(free)}.")
    if "set" not in arguments:
        return Action(SENSITIVE, f"Read GPIO{pin}", f"read gpio{pin}")
    level = arguments["set"]
    summary = f"Release GPIO{pin}" if level == "release" else f"Drive GPIO{pin} {level}"
    done = f"Released GPIO{pin}" if level == "release" else f"Drove GPIO{pin} {level}"
    return Action(DESTRUCTIVE, summary, f"set gpio{pin}", receipt=done)


def _listed(numbers: tuple[int, ...]) -> str:
    return ", ".join(str(number) for number in numbers)
