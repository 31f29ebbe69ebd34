"""Taps, swipes and typing for the running app, as a person would make them.

The input is handed to the app's own surface and never to LVGL's touch device, so it cannot reach
the shell, a dialog or an approval card, wherever they are drawn.
"""

from typing import TYPE_CHECKING

from firmware.features.app_making.inspector import MAX_TEXT_BYTES, Inspector, fitting, name_of
from system import text
from system.errors import Failure
from system.ordering import ascending

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from apps.runtime.view.widget import Widget
    from system.shapes import JsonIn

MAX_CHANGES_BYTES = 2000
MAX_OUTPUT_BYTES = 600


async def play(run: Run, options: JsonIn) -> dict[str, object]:
    """What the input reached, and what the app then did."""
    async with Inspector(run) as inspector:
        before, printed = _contents(inspector), run.log.total
        outcome = await _deliver(inspector, options)
    outcome["settled"] = await run.settle()
    if run.surface:
        async with Inspector(run) as inspector:
            after, widgets = _contents(inspector), inspector.surface.widgets
        changed = [_change(widgets[id]) for id in ascending(after) if after[id] != before.get(id)]
        outcome["changed"] = fitting(changed, MAX_CHANGES_BYTES)
        outcome["removed"] = len([id for id in before if id not in after])
    if output := run.log.since(printed)[0]:
        outcome["output"] = text.clip(output, MAX_OUTPUT_BYTES)
    return outcome


async def _deliver(inspector: Inspector, options: JsonIn) -> dict[str, object]:
    surface = inspector.surface
    if options["action"] == "swipe":
        return {"handled": surface.swipe(options["direction"])}
    if options["action"] == "enter":
        widget = inspector.find(options["target"])
        try:
            surface.enter(widget, options["value"])
        except (ValueError, TypeError) as error:
            raise Failure("bad_arguments", f"{error}.")
        return {"hit": name_of(widget)}
    x, y = await _point(inspector, options)
    hit = surface.tap(x - inspector.content.x, y - inspector.content.y)
    return {"hit": name_of(hit) if hit else None, "x": x, "y": y}


async def _point(inspector: Inspector, options: JsonIn) -> tuple[int, int]:
    if "target" not in options:
        x, y = options["x"], options["y"]
    else:
        widget = inspector.find(options["target"])
        placed = inspector.placed(widget)
        if not placed.shown.area:
            placed.obj.scroll_to_view_recursive(False)
            await inspector.measure()
            placed = inspector.placed(widget)
        x, y = placed.shown.center
        x = placed.box.x + options["x"] if "x" in options else x
        y = placed.box.y + options["y"] if "y" in options else y
    if not inspector.content.contains(x, y):
        raise Failure("outside_app", f"{x}, {y} is not in the app's content area.")
    return x, y


def _contents(shown: Inspector) -> dict[int, object]:
    return {
        id: (each.text, each.value, list(each.ops), each.color, each.bg, shown.place_of(each))
        for id, each in shown.surface.widgets.items()
    }


def _change(widget: Widget) -> dict[str, object]:
    change: dict[str, object] = {"widget": name_of(widget)}
    if widget.text:
        change["text"] = text.clip(widget.text, MAX_TEXT_BYTES)
    if isinstance(widget.value, int):
        change["value"] = widget.value
    return change
