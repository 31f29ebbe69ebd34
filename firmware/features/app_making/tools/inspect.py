"""ui_inspect: measures the running app, and plays it."""

from typing import TYPE_CHECKING

from firmware.features.app_making import receipts
from tools_registry import schema
from tools_registry.tool import READ, SENSITIVE, WRITE, Action, Tool, ToolError, require

if TYPE_CHECKING:
    from agent.turn import Turn
    from apps.runtime.run import Run
    from apps.runtime.supervisor import Supervisor
    from drivers.camera.broker import Camera
    from system.shapes import JsonIn, JsonOut

MAX_TOLERANCE_PX = 64
MAX_LOOKS = 4  # Each later step of the turn sends them all again.
# Each action's risk, and the arguments that it needs.
_ACTIONS = {
    "tree": (READ, ()),
    "element": (READ, ("target",)),
    "check": (READ, ()),
    "assert_center": (READ, ("target",)),
    "look": (READ, ()),
    "tap": (WRITE, ()),
    "hold": (WRITE, ()),
    "drag": (WRITE, ()),
    "swipe": (WRITE, ("direction",)),
    "enter": (WRITE, ("target", "value")),
}


def tool(apps: Supervisor, camera: Camera) -> Tool:
    def assess(arguments: JsonIn) -> Action:
        surface = apps.current and apps.current.surface
        if arguments["action"] == "look" and surface and surface.shows_private_picture:
            summary = "Send the app's screen, with your picture on it, to the model"
            return Action(SENSITIVE, summary, scope="look", text="", source="a photo")
        return _assess(arguments)

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        from firmware.features.app_making import playing

        arguments, app = _without_blanks(arguments), apps.current
        if app:
            await app.settle()
        if not app or not app.surface:
            raise ToolError("not_running: call app_start. If it was running, see app_last_crash.")
        if _ACTIONS[arguments["action"]][0] == WRITE:
            result = await playing.play(app, arguments)
        elif arguments["action"] == "look":
            result = await _look(app, camera, turn)
        else:
            result = await _measure(app, arguments)
        if fault := app.crash or app.stall:
            result["crash"] = fault
        identity = {"app": app.name, "generation": app.generation, "revision": app.revision}
        return result | identity | {"state": app.state}

    widget = schema.string("A widget's name or id")
    return Tool(
        "ui_inspect",
        "Measures the running app in screen pixels, or plays it. check finds clipped text, "
        "overflow, overlaps, small targets and low contrast. look shows you its screen, if you "
        "take pictures. tap, hold, drag, swipe and enter report changes.",
        schema.record(
            "action",
            action=schema.choice(*sorted(_ACTIONS)),
            target={"anyOf": [widget, {"type": "integer"}]},
            offset=schema.integer(0, 1000, "tree, element: where to go on"),
            reference={"anyOf": [schema.string("Default: the content area"), {"type": "integer"}]},
            axis=schema.choice("both", "x", "y"),
            tolerance=schema.integer(0, MAX_TOLERANCE_PX),
            measure=schema.choice("object_box", "text_object_box"),
            x=schema.integer(0, 1279, "A touch: within target, or without one on the screen"),
            y=schema.integer(0, 1279),
            dx=schema.integer(-1279, 1279, "drag: how far"),
            dy=schema.integer(-1279, 1279),
            direction=schema.choice("left", "right", "up", "down"),
            value={"anyOf": [schema.string("enter"), {"type": "integer"}, {"type": "boolean"}]},
        ),
        assess,
        run,
    )


def _assess(arguments: JsonIn) -> Action:
    arguments, action = _without_blanks(arguments), arguments["action"]
    risk, needed = _ACTIONS[action]
    is_at_point = action in ("tap", "hold", "drag") and "target" not in arguments
    require(arguments, *(("x", "y") if is_at_point else needed))
    if action == "drag" and not (arguments.get("dx") or arguments.get("dy")):
        raise ToolError("bad_arguments: a drag needs dx or dy.")
    if risk == READ:
        return Action(READ, "Inspect the running app", text="")
    return Action(
        WRITE,
        "Play the running app",
        text="",
        receipt=lambda result: receipts.of_use("ui_inspect", "Used", result["app"]),
    )


def _without_blanks(arguments: JsonIn) -> JsonIn:
    """An empty `value` clears a field, but no widget has an empty name."""
    return {name: each for name, each in arguments.items() if each != "" or name == "value"}


async def _look(app: Run, camera: Camera, turn: Turn) -> dict[str, object]:
    from firmware.features.app_making import looking
    from firmware.features.app_making.inspector import Inspector

    if turn.is_detached or turn.is_blind:
        raise ToolError("no_vision: a picture cannot be shown to you. Use tree and check.")
    if len(turn.photos) >= MAX_LOOKS:
        raise ToolError(f"too_many: one reply may use {MAX_LOOKS} pictures. Use tree and check.")
    async with Inspector(app) as inspector:
        surface, frame = inspector.surface, inspector.content
        is_allowed = isinstance(turn.allowed, Action) and turn.allowed.risk == SENSITIVE
        if surface.shows_private_picture and not is_allowed:
            raise ToolError("changed: the app now shows the user's picture. Look again, to ask.")
        turn.photos.append(await looking.take(surface, camera))
    return {
        "shown": "The picture follows. If none does, you take no pictures: use tree and check.",
        "picture_origin": [frame.x - surface.PADDING, frame.y - surface.PADDING],
    }


async def _measure(app: Run, arguments: JsonIn) -> dict[str, object]:
    from firmware.features.app_making.inspector import Inspector

    action, offset = arguments["action"], arguments.get("offset", 0)
    async with Inspector(app) as inspector:
        if action == "tree":
            return inspector.tree(offset)
        if action == "element":
            return inspector.element(arguments["target"], offset)
        return await inspector.check() if action == "check" else inspector.assert_center(arguments)
