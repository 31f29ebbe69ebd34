"""hw_diag: the state of the Tab5's own parts."""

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
    from firmware.features.gpio.pins import Pins
    from system.card import Card
    from system.clock import Clock
    from system.shapes import JsonIn, JsonOut
    from tools_registry.registry import Registry

_LEVELS = ("low", "high")


class PinAction:
    """The action gpio: Tab5-claw's words for what the tool gpio does, and off while that is."""

    def __init__(self, pins: Callable[[], Pins], registry: Registry) -> None:
        self._pins = pins
        self._registry = registry

    def assess(self, arguments: JsonIn) -> Action:
        require(arguments, "pin")
        pin, level = self._pins().find(arguments["pin"]), arguments.get("set")
        label = self._pins().label(pin)
        if not level:
            return Action(SENSITIVE, "Read " + label, f"read gpio{pin}")
        summary = f"Drive {label} {level}" if level in _LEVELS else "Release " + label
        done = f"Drove {label} {level}" if level in _LEVELS else "Released " + label
        return Action(DESTRUCTIVE, summary, f"set gpio{pin}", receipt=done)

    async def run(self, arguments: JsonIn, turn: Turn) -> JsonOut:
        self._registry.require("gpio", turn.caller)
        pins, pin, level = self._pins(), arguments["pin"], arguments.get("set")
        if level in _LEVELS:
            await pins.drive(pin, level=_LEVELS.index(level))
        elif level:
            pins.release(pin)
        mode = "output" if pins.describe(pin)["mode"] in ("output", "pwm") else "input"
        return {"pin": pin, "mode": mode, "level": pins.read(pin)}


def hw_diag(
    devices: Devices, clock: Clock, card: Card, imu: Motion, audio: Audio, pin: PinAction
) -> Tool:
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
            return pin.assess(arguments)
        if "pin" in arguments or "set" in arguments:
            raise ToolError("bad_arguments: only gpio takes pin and set. Call it again.")
        if action == "i2c_scan":
            return Action(SENSITIVE, "Scan the internal I2C bus", action)
        return Action(READ, "Read the state of: " + action)

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        if arguments["action"] == "imu":
            await imu.started()
        if arguments["action"] == "gpio":
            return await pin.run(arguments, turn)
        return reports[arguments["action"]]()

    return Tool(
        "hw_diag",
        "Read this device's clock chip (rtc), battery (power), power switches, internal I2C bus, "
        "motion sensor (imu), storage or volume. For pins, prefer the tool gpio.",
        schema.record(
            "action",
            action=schema.choice(*(sorted(reports) + ["gpio"])),
            pin={"type": "integer"},
            set=schema.choice("high", "low", "release"),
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
    summary = "battery, motion sensor, clock chip, storage"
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
