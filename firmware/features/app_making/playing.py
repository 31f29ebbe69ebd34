"""Taps, drags, swipes and typing for the running app, as a person would make them.

The input is handed to the app's own surface and never to LVGL's touch device, so it cannot reach
the shell, a dialog or an approval card, wherever they are drawn.
"""

import asyncio
from typing import TYPE_CHECKING

from firmware.features.app_making.inspector import MAX_TEXT_BYTES, Inspector, fitting, name_of
from system import text
from system.errors import Failure
from system.ordering import ascending
from ui.touch import LONG_PRESS_MS

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from apps.runtime.view.widget import Widget
    from system.shapes import JsonIn

    Begun = tuple[dict[str, object], Widget | None, tuple[int, int]]

MAX_CHANGES_BYTES = 2000
MAX_OUTPUT_BYTES = 600
DRAG_STEPS = 8


async def play(run: Run, options: JsonIn) -> dict[str, object]:
    """What the input reached, and what the app then did."""
    async with Inspector(run) as inspector:
        before, printed = _contents(inspector), run.log.total
        outcome, touched, point = await _deliver(inspector, options)
    if touched:
        await _go_on(run, touched, point, options)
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


async def _deliver(inspector: Inspector, options: JsonIn) -> Begun:
    """What it reached. For a touch, also the widget and the canvas-local point."""
    surface = inspector.surface
    if options["action"] == "swipe":
        return {"handled": surface.swipe(options["direction"])}, None, (0, 0)
    if options["action"] == "enter":
        widget = inspector.find(options["target"])
        try:
            surface.enter(widget, options["value"])
        except (ValueError, TypeError) as error:
            raise Failure("bad_arguments", f"{error}.")
        return {"hit": name_of(widget)}, None, (0, 0)
    x, y = await _point(inspector, options)
    point = x - inspector.content.x, y - inspector.content.y
    hit = surface.under(*point)
    if hit and hit.finger:
        hit.finger.press(*point)
    elif hit and options["action"] != "drag":
        hit.tap(*point)
    outcome: dict[str, object] = {"hit": name_of(hit) if hit else None, "x": x, "y": y}
    if options["action"] == "drag":
        outcome["handled"] = bool(hit and "on_drag" in hit.handlers)
    return outcome, hit, point


async def _go_on(run: Run, widget: Widget, point: tuple[int, int], options: JsonIn) -> None:
    """The rest of a touch, with the app running: it may delete the widget at any step."""
    finger, action, (x, y) = widget.finger, options["action"], point

    def is_there() -> bool:
        return bool(run.surface and widget.id in run.surface.widgets)

    if not finger:
        return
    try:
        for step in range(1, DRAG_STEPS + 1) if action == "drag" else ():
            await run.settle()
            if is_there():
                across, down = options.get("dx", 0) * step, options.get("dy", 0) * step
                finger.move(x + across // DRAG_STEPS, y + down // DRAG_STEPS)
        if action == "hold":
            await asyncio.sleep_ms(LONG_PRESS_MS)
            if is_there():
                finger.linger()
    finally:
        if is_there():
            finger.lift()
    if is_there() and action != "drag":
        widget.tap(x, y)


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
