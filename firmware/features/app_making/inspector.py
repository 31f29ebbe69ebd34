"""The measuring of the running app's widgets. It sees nothing else on the screen."""

from typing import TYPE_CHECKING, Iterable

from apps.runtime.view import finger
from firmware.features.app_making import canvas_text
from system import jsontext, text
from system.errors import Failure
from system.ordering import ascending
from system.pacing import Pacer
from ui import checks, layout
from ui.layout import Box, Placed

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from apps.runtime.view.surface import Surface
    from apps.runtime.view.widget import Widget
    from system.shapes import JsonIn

MAX_LISTED_BYTES = 3600  # With what surrounds the list, a result stays under 4 KB.
MAX_PAGE_WIDGETS = 24
MAX_TREE_OPS_BYTES = 1200
MAX_TEXT_BYTES = 120
MAX_ELEMENT_TEXT_BYTES = 400
DEFAULT_TOLERANCE_PX = 4
_TOUCHES = ("on_tap",) + finger.EVENTS
HANDLER_MS = 500  # How long a handler that has begun is waited for.


class Inspector:
    """A measurement of a run. Within `async with`, the app is held between two handlers."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._inbox = run.inbox
        self._pacer = Pacer()

    async def __aenter__(self) -> "Inspector":
        self._inbox.hold(+1)
        try:
            await self._run.settle(HANDLER_MS)
            await self.measure()
        except BaseException:
            self._inbox.hold(-1)
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._inbox.hold(-1)

    async def measure(self) -> None:
        surface = self.surface = self._require_running()
        self._top = await layout.measure(surface.root, self._rest)
        behind = surface.background and surface.background.obj
        self._top.children = [each for each in self._top.children if each.obj is not behind]
        self._by_obj: dict[int, Widget] = {}
        for widget in surface.widgets.values():
            self._by_obj[id(widget.obj)] = widget
            await self._rest()
        self._placed: dict[int, Placed] = {}
        for placed in self._top.descendants():
            self._placed[id(placed.obj)] = placed
            await self._rest()
        frame, padding = self._top.box, surface.PADDING
        self.content = Box(frame.x + padding, frame.y + padding, surface.WIDTH, surface.HEIGHT)
        self._top.box = self.content  # The margin is the shell's.

    def place_of(self, widget: Widget) -> dict[str, object]:
        placed = self._placed.get(id(widget.obj))
        return dict(placed.box.describe()) if placed else {"hidden": True}

    def find(self, target: str | int) -> Widget:
        try:
            return self.surface.find(target)
        except ValueError:
            if isinstance(target, str) and text.is_number(target):
                return self.find(int(target))
            raise Failure("no_such_widget", "give a name or an id that action tree lists.")

    def placed(self, widget: Widget) -> Placed:
        if id(widget.obj) not in self._placed:
            raise Failure("not_visible", f"the app has hidden {name_of(widget)}.")
        return self._placed[id(widget.obj)]

    def tree(self, offset: int) -> dict[str, object]:
        widgets = self.surface.widgets
        ids = ascending(widgets)[offset : offset + MAX_PAGE_WIDGETS]
        page = fitting(self._node(widgets[id], MAX_TEXT_BYTES, 0, MAX_TREE_OPS_BYTES) for id in ids)
        end = offset + len(page)
        return {
            "coord_space": "screen",
            "canvas_origin": [self.content.x, self.content.y],
            "content": self.content.describe(),
            "widgets": page,
            "total": len(widgets),
            "next_offset": end if end < len(widgets) else None,
        }

    def element(self, target: str | int, offset: int) -> dict[str, object]:
        node = self._node(self.find(target), MAX_ELEMENT_TEXT_BYTES, offset, MAX_LISTED_BYTES - 400)
        return {"coord_space": "screen", "widget": node}

    async def check(self) -> dict[str, object]:
        findings = []
        shown = [each for each in self.surface.widgets.values() if id(each.obj) in self._placed]
        for widget in shown:
            placed = self.placed(widget)
            if widget.kind == "canvas":
                findings += await canvas_text.check(placed, widget.ops, self._rest)
            if widget.kind in ("canvas", "image", "chart"):
                placed.kind, placed.children = "canvas", []  # One picture, however it is made.
            placed.is_control = placed.is_control or any(map(widget.handlers.get, _TOUCHES))
        findings += await checks.check(self._top, rest=self._rest)
        return {
            "checked": len(shown),
            "findings": fitting(finding.describe(self._owner_name) for finding in findings),
            "total_findings": len(findings),
            "pass": bool(shown) and not findings,
        }

    def assert_center(self, options: JsonIn) -> dict[str, object]:
        widget = self.find(options["target"])
        box, measure = self.placed(widget).box, options.get("measure", "object_box")
        if measure == "text_object_box":
            if not widget.text_obj:
                raise Failure("no_text_object", "only a label, button or textarea has one.")
            box = layout.box_of(widget.text_obj)
        other = self.find(options["reference"]) if "reference" in options else None
        if other is widget and measure == "object_box":
            raise Failure("bad_arguments", "a widget is always centred on itself.")
        frame = self.placed(other).box if other else self.content
        axis, tolerance = (
            options.get("axis", "both"),
            options.get("tolerance", DEFAULT_TOLERANCE_PX),
        )
        dx, dy = box.center[0] - frame.center[0], box.center[1] - frame.center[1]
        verdicts = {"x": abs(dx) <= tolerance, "y": abs(dy) <= tolerance}
        return {
            "target": name_of(widget),
            "reference": name_of(other) if other else None,
            "by_name": bool(widget.name and (not other or other.name)),
            "axis": axis,
            "tolerance": tolerance,
            "measure": measure,
            "target_box": box.describe() | {"center": box.center},
            "reference_box": frame.describe() | {"center": frame.center},
            "dx": dx,
            "dy": dy,
            "pass_x": verdicts["x"],
            "pass_y": verdicts["y"],
            "pass": all(verdicts.values()) if axis == "both" else verdicts[axis],
        }

    async def _rest(self) -> None:
        if self._run.is_idle:  # An app that is still in a handler could delete a widget.
            await self._pacer.rest()
            self._require_running()

    def _require_running(self) -> Surface:
        if not self._run.surface:
            raise Failure("not_running", "the app has ended. See app_last_crash.")
        return self._run.surface

    def _node(
        self, widget: Widget, text_bytes: int, offset: int, list_bytes: int
    ) -> dict[str, object]:
        """`offset` and `list_bytes` page a canvas's operations, or a list's or chart's values."""
        node = self.place_of(widget) | {"id": widget.id, "type": widget.kind}
        if widget.name:
            node["name"] = widget.name
        if widget.parent:
            node["parent"] = widget.parent.id
        if widget.text:
            node["text"] = text.clip(widget.text, text_bytes)
        key, value = ("ops", widget.ops) if widget.kind == "canvas" else ("value", widget.value)
        if widget.kind == "chart" and isinstance(value, list) and value and type(value[0]) is list:
            node["series"] = [fitting(each[offset:], list_bytes // len(value)) for each in value]
            node["value_total"] = max(len(each) for each in value)
        elif isinstance(value, (list, tuple)):
            node[key], node[key + "_total"] = fitting(value[offset:], list_bytes), len(value)
        elif value is not None:
            node[key] = value
        return node

    def _owner_name(self, placed: Placed) -> str:
        """LVGL has objects that the app did not ask for, such as the label in a button."""
        while placed.parent and id(placed.obj) not in self._by_obj:
            placed = placed.parent
        return name_of(self._by_obj[id(placed.obj)]) if placed.parent else "the content area"


def name_of(widget: Widget) -> str:
    return widget.name or f"{widget.kind} {widget.id}"


def fitting(items: Iterable[object], max_bytes: int = MAX_LISTED_BYTES) -> list[object]:
    """As many of the first items as fit."""
    taken = []
    for item in items:
        max_bytes -= len(jsontext.dumps(item).encode()) + 1
        if max_bytes < 0:
            break
        taken.append(item)
    return taken
