"""The numbers by which the firmware names LVGL's objects, and how long each one lives.

The firmware numbers what it creates, upwards; the display process numbers the rest, downwards.
"""

import functools
import itertools
from dataclasses import dataclass, field
from typing import Any

import lvgl as lv

from tabclaw.sim.display.stopwatch import STOPWATCH

POINTS_INTO_ITS_OWNER = (lv.span_t, lv.style_t)


class LvReferenceError(Exception):
    pass


@dataclass
class Entry:
    value: Any
    owner: int | None = None  # The handle whose deletion frees this memory too.
    slots: list[int] = field(default_factory=list)  # Callbacks that only this object can call.
    kept: dict[Any, Any] = field(default_factory=dict)  # What LVGL points to on its behalf.


class Handles:
    def __init__(self, *roots: Any) -> None:
        self._entries = {handle: Entry(root) for handle, root in enumerate(roots)}
        self._widgets: dict[int, int] = {}
        self._numbers = itertools.count(-1, -1)
        self._dying: list[int] = []
        self._animation_slots: list[int] = []
        self._deleted: list[int] = []
        self._free_slots: list[int] = []
        # The binding never frees a callback's user data, so every widget shares this one.
        on_delete = functools.partial(STOPWATCH.timed, "", self._on_delete)
        self._watcher: tuple[Any, int, dict[str, Any]] = (on_delete, lv.EVENT.DELETE, {})

    def __len__(self) -> int:
        return len(self._entries)

    def entry(self, handle: int) -> Entry:
        entry = self._entries.get(handle)
        if entry is None or (entry.owner is not None and entry.owner not in self._entries):
            raise LvReferenceError("Referenced object was deleted!")
        return entry

    def add(self, value: Any, handle: int | None = None, source: int = 0) -> int:
        """Names `value`, which a method of `source` returned."""
        if id(value) in self._widgets:
            return self._widgets[id(value)]
        handle = handle or next(self._numbers)
        entry = self._entries[handle] = Entry(value)
        if isinstance(value, lv.obj):
            self._widgets[id(value)] = handle
            value.add_event_cb(*self._watcher)
        elif source in self._entries and isinstance(value, POINTS_INTO_ITS_OWNER):
            entry.owner = self._entries[source].owner or source
        return handle

    def of_widget(self, widget: Any) -> Entry:
        return self._entries[self._widgets[id(widget)]]

    def release(self, handle: int) -> None:
        entry = self._entries.pop(handle, None)
        if entry and isinstance(entry.value, lv.anim_t):
            self._animation_slots += entry.slots  # LVGL runs a copy, which may outlive it.

    def free_slots_of(self, entry: Entry) -> None:
        self._free_slots += entry.slots
        entry.slots = []

    def bury_deleted(self) -> None:
        """Called between deletions, since a widget is usable until its last DELETE callback."""
        for handle in self._dying:
            entry = self._entries.pop(handle)
            del self._widgets[id(entry.value)]
            self.free_slots_of(entry)
        self._deleted += self._dying
        self._dying = []

    def take_news(self) -> tuple[list[int], list[int]]:
        """The widgets that were deleted, and the callbacks that nothing can call any more."""
        if self._animation_slots and not lv.anim_count_running():
            self._free_slots += self._animation_slots
            self._animation_slots = []
        news = self._deleted, self._free_slots
        self._deleted, self._free_slots = [], []
        return news

    def _on_delete(self, event: Any) -> None:
        widget = event.get_current_target_obj()
        if widget is event.get_target_obj():
            self._dying.append(self._widgets[id(widget)])
