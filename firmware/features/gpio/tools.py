"""gpio: the tool for the free pins."""

from typing import TYPE_CHECKING, Callable

from firmware.features.gpio import actions, limits
from tools_registry import schema
from tools_registry.tool import DESTRUCTIVE, READ, WRITE, Action, Group, Tool, ToolError, require

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.gpio.pins import Pins
    from system.shapes import JsonIn, JsonOut

_NAMING = ("name", "write", "pwm", "watch")
_FLAG = {"type": "boolean"}
_SPELLED = {"low": 0, "high": 1, "false": 0, "true": 1}


def group(get_pins: Callable[[], Pins]) -> Group:
    value = "write: 1 for high, 0 for low. pwm: percent"
    tool = Tool(
        actions.TOOL,
        "The 3.3 V pins: 53 and 54 on Port A (Grove), and the M5-Bus's, which list gives. "
        "adc gives millivolts. watch makes an input raise events for schedule, until release. "
        "A restart leaves outputs off, unless the owner chooses otherwise in Settings, under Pins.",
        schema.record(
            "action",
            action=schema.choice("read", "write", "pwm", "adc", "watch", "release", "list", "name"),
            pin={"anyOf": [{"type": "integer"}, schema.string("Its name")]},
            value={"anyOf": [{"type": "number", "description": value}, schema.string(), _FLAG]},
            name=schema.string("To call the pin by from now on, such as fan"),
            pull=schema.choice(*limits.PULLS) | {"description": "Default: up for watch"},
            frequency=schema.integer(*limits.HERTZ, f"Of pwm; default {limits.DEFAULT_HERTZ}"),
            debounce_ms=schema.integer(
                *limits.DEBOUNCE_MS, f"Default {limits.DEFAULT_DEBOUNCE_MS}"
            ),
        ),
        lambda arguments: _assess(get_pins(), arguments),
        lambda arguments, turn: _run(get_pins(), arguments, turn),
    )
    return Group("gpio", "pins, relays, contacts, PWM, ADC", [tool], services=("gpio",))


def _assess(pins: Pins, arguments: JsonIn) -> Action:
    kind = arguments["action"]
    if kind == "list":
        return Action(READ, "List the pins")
    require(arguments, "pin")
    # From here on it is the number, so that moving a name cannot redirect a call that waits.
    number = arguments["pin"] = pins.find(arguments["pin"])
    label, old = pins.label(number), pins.name(number)
    name = pins.checked_name(number, arguments.get("name", ""))
    if kind == "name":
        require(arguments, "name")
        what = f"{label} “{name}”" if name else f"{label} nothing"
        return actions.setting_up(
            number, "Call " + what, "Called " + what, DESTRUCTIVE if old else WRITE
        )
    if name not in ("", old) and (old or kind not in _NAMING):
        raise ToolError(f"bad_arguments: {kind} cannot rename {label}. Use the action name.")
    action = _assess_use(pins, number, arguments)
    if name not in ("", old):
        action.summary += f", and call it “{name}”"
        action.receipt = f"{action.receipt}, and called it “{name}”"
    return action


def _assess_use(pins: Pins, number: int, arguments: JsonIn) -> Action:
    kind, label = arguments["action"], pins.label(number)
    if kind == "write":
        return actions.driving(pins, number, _level(arguments))
    if kind == "pwm":
        return actions.pulsing(pins, number, _percent(arguments), _hertz(arguments))
    if kind == "watch":
        return actions.setting_up(number, f"Watch {label} for changes", "Watching " + label)
    if kind == "release":
        return actions.setting_up(number, "Release " + label, "Released " + label)
    if kind == "adc":
        pins.require_analog(number)
    return actions.reading(pins, number)


async def _run(pins: Pins, arguments: JsonIn, turn: Turn) -> JsonOut:
    kind, number = arguments["action"], arguments.get("pin", 0)
    found: dict[str, object] = {}
    if kind == "list":
        return {"pins": pins.listing()}
    if kind == "read":
        found["value"] = pins.read(number, arguments.get("pull"))
    elif kind == "adc":
        found.update(value=pins.millivolts(number), unit="mV")
    elif kind == "write":
        await pins.drive(number, level=_level(arguments))
    elif kind == "pwm":
        await pins.drive(number, duty=_percent(arguments), frequency=_hertz(arguments))
    elif kind == "watch":
        debounce_ms = arguments.get("debounce_ms", limits.DEFAULT_DEBOUNCE_MS)
        found["value"] = pins.watch(number, arguments.get("pull", limits.WATCH_PULL), debounce_ms)
        found["next"] = "To act on one of events, add a schedule of kind on_event."
    elif kind == "release":
        pins.release(number)
    if kind == "name" or (kind in _NAMING and arguments.get("name") and not pins.name(number)):
        pins.rename(number, arguments["name"])
    return pins.describe(number) | found


def _number(arguments: JsonIn) -> float:
    """Its value, which is below 0 if it is no number."""
    require(arguments, "value")
    spelled = str(arguments["value"]).lower().strip(" %")
    try:
        return _SPELLED[spelled] if spelled in _SPELLED else float(spelled)
    except ValueError:
        return -1


def _level(arguments: JsonIn) -> int:
    if (level := _number(arguments)) not in (0, 1):
        raise ToolError("bad_arguments: value is 1 for high or 0 for low. Some relays are on at 0.")
    return int(level)


def _percent(arguments: JsonIn) -> float:
    percent = _number(arguments)
    if not 0 <= percent <= 100 or str(arguments["value"]).lower().strip(" %") in _SPELLED:
        raise ToolError("bad_arguments: value is the percent of the time spent high, 0 to 100.")
    return percent


def _hertz(arguments: JsonIn) -> int:
    return int(arguments.get("frequency", limits.DEFAULT_HERTZ))
