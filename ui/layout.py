"""Where widgets really are once LVGL has laid them out, in screen pixels."""

from typing import Awaitable, Callable

import lvgl as lv

_CONTROLS = ("button", "slider", "switch", "textarea", "roller")
_KINDS = ("label", "spangroup", "canvas", "chart") + _CONTROLS
_CONTAINERS = ("obj", "button")  # The children of the other kinds are LVGL's own business.


class Box:
    def __init__(self, x: int, y: int, w: int, h: int) -> None:
        self.x, self.y, self.w, self.h = x, y, w, h
        self.right, self.bottom = x + w, y + h

    @property
    def area(self) -> int:
        return self.w * self.h

    @property
    def center(self) -> tuple[int, int]:
        return self.x + self.w // 2, self.y + self.h // 2

    def contains(self, x: int, y: int) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def within(self, other: "Box") -> "Box":
        """The part that the two share, which may be empty."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(x, y, max(0, right - x), max(0, bottom - y))

    def describe(self) -> dict[str, int]:
        return {"x": self.x, "y": self.y, "w": self.w, "h": self.h}


class Placed:
    """One widget. `shown` is the part of `box` that its ancestors leave in view."""

    def __init__(self, obj: lv.obj, parent: "Placed | None") -> None:
        self.obj = obj
        self.parent = parent
        self.kind = next((name for name in _KINDS if isinstance(obj, getattr(lv, name))), "obj")
        self.is_control = self.kind in _CONTROLS
        self.box = box_of(obj)
        self.shown: Box = self.box.within(parent.shown) if parent else self.box
        self.children: list[Placed] = []

    @property
    def text(self) -> str:
        """A button has that of its first label."""
        if self.kind == "label":
            return str(self.obj.get_text())
        if self.kind == "button":
            return next((each.text for each in self.descendants() if each.kind == "label"), "")
        return ""

    def descendants(self) -> "list[Placed]":
        """Back to front."""
        found, waiting = [], self.children[::-1]
        while waiting:
            found.append(waiting.pop())
            waiting += found[-1].children[::-1]
        return found

    def is_inside(self, other: "Placed") -> bool:
        ancestor = self.parent
        while ancestor and ancestor is not other:
            ancestor = ancestor.parent
        return ancestor is other


async def no_rest() -> None:
    """For widgets that other tasks could delete in the meantime."""


async def measure(root: lv.obj, rest: Callable[[], Awaitable[None]] = no_rest) -> Placed:
    """`root`, and all below it that is not hidden. `rest` is awaited between widgets."""
    root.update_layout()
    top = Placed(root, None)
    waiting = [top]
    while waiting:
        parent = waiting.pop()
        for index in range(parent.obj.get_child_count()):
            obj = parent.obj.get_child(index)
            if not obj.has_flag(lv.obj.FLAG.HIDDEN):
                parent.children.append(Placed(obj, parent))
            await rest()
        waiting += [child for child in parent.children if child.kind in _CONTAINERS]
    return top


def box_of(obj: lv.obj, getter: str = "get_coords") -> Box:
    area = lv.area_t()
    getattr(obj, getter)(area)
    x, y = area.x1, area.y1
    return Box(x, y, area.x2 + 1 - x, area.y2 + 1 - y)
