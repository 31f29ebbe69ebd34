"""settings: the few that the model may see and change."""

from typing import TYPE_CHECKING

from tools_registry import schema
from tools_registry.tool import READ, WRITE, Action, Group, Tool, require

if TYPE_CHECKING:
    from agent.turn import Turn
    from system.settings import Settings
    from system.shapes import JsonIn, JsonOut

# A list of what is open, so that a new setting is closed until someone decides otherwise.
OPEN_KEYS = ("brightness", "orientation", "timezone", "volume")


def group(settings: Settings) -> Group:
    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        if "key" not in arguments:
            return {"value": {key: settings.get(key) for key in OPEN_KEYS}}
        key = arguments["key"]
        if arguments["action"] == "set":
            settings.set(key, arguments["value"])
        return {"key": key, "value": settings.get(key)}

    tool = Tool(
        "settings",
        "Get or set brightness (5-100), volume (0-100) or timezone (an IANA name). "
        "Only the user can change Wi-Fi, the model or approval rules, in Settings.",
        schema.record(
            "action",
            action=schema.choice("get", "set"),
            key=schema.choice(*OPEN_KEYS),
            value={"anyOf": [schema.string(), {"type": "integer"}]},
        ),
        _assess,
        run,
    )
    return Group("settings", "time zone, brightness, volume", [tool])


def _assess(arguments: JsonIn) -> Action:
    if arguments["action"] == "get":
        return Action(READ, "Read a setting")
    require(arguments, "key", "value")
    return Action(
        WRITE,
        "Change the setting " + arguments["key"],
        text="",
        receipt=lambda result: f"Set the {result['key']} to {result['value']}",
    )
