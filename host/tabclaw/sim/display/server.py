"""Runs the firmware's calls on real LVGL. The two ends take turns, with one JSON line each.

firmware:  [kind, value, calls, released handles]     kind: "run", or "return" from a callback
a call:    [handle, name, arguments, result]          result: a handle to keep it under,
                                                      0 to drop it, null to send it back
display:   [kind, value, deleted widgets, free slots, work, missing]
                                                      kind: "ok", "error" or "callback"
                                                      missing: a character that no font has, or 0
                                                      work: what `Stopwatch.take` gives

Pixels go ahead of their line, as "#", their size, a line break and the raw bytes.
"""

import base64
import functools
import json
import os
import socket
from collections.abc import Callable
from typing import Any

import lvgl as lv

from tabclaw.sim.display import signatures
from tabclaw.sim.display.handles import Entry, Handles
from tabclaw.sim.display.panel import Panel
from tabclaw.sim.display.stopwatch import STOPWATCH

GREETING = b"hello\n"
TOUCH_EVENTS = """PRESSED PRESSING PRESS_LOST RELEASED CLICKED SHORT_CLICKED LONG_PRESSED
    LONG_PRESSED_REPEAT"""


class Server:
    def __init__(self, link: socket.socket, panel: Panel, on_restart: Callable[[], None]) -> None:
        self._link = link
        self._panel = panel
        self._lines = link.makefile("rb")
        self._on_restart = on_restart
        self._handles = Handles(lv, self, panel)
        self._failure: tuple[str, str] | None = None
        self._deletions_running = 0
        # The binding never frees a callback or its user data, so each slot reuses its own.
        self._slots: dict[int, tuple[Callable[..., Any], dict[str, Any]]] = {}

    def serve(self, greeted: bool) -> None:
        if not greeted and GREETING not in self._lines:
            return
        self._link.sendall(GREETING)
        self._serve_until_return()

    # What the stand-in calls to learn LVGL's names and to reach into structs.

    def describe(self, name: str) -> tuple[str, str]:
        value = getattr(lv, name)
        if isinstance(value, type):
            return "class", ""
        if callable(value):
            return "function", signatures.returns(None, name)
        return "constant" if isinstance(value, int | str | lv.Struct) else "enum", ""

    def describe_class(self, name: str) -> tuple[str, list[str]]:
        cls = getattr(lv, name, lv.Struct)
        if cls is lv.obj or not issubclass(cls, lv.obj):
            return "", [member for member in dir(cls) if _is_enum(member)]
        own = [member for member in dir(cls) if _is_enum(member) and not hasattr(lv.obj, member)]
        return "obj", own

    def describe_member(self, value: Any, name: str) -> str:
        return signatures.returns(type(value), name) if callable(getattr(value, name)) else "field"

    def constant(self, *path: str) -> Any:
        return functools.reduce(getattr, path, lv)

    def touch_events(self) -> list[int]:
        return [getattr(lv.EVENT, name) for name in TOUCH_EVENTS.split()]

    def get_field(self, struct: Any, name: str) -> Any:
        return getattr(struct, name)

    def set_field(self, struct: Any, name: str, value: Any) -> None:
        setattr(struct, name, value)

    def refill(self, canvas: Any, pixels: bytearray) -> None:
        memoryview(self._handles.of_widget(canvas).kept["set_buffer"])[:] = pixels

    def read_back(self, canvas: Any, start: int, count: int) -> bytes:
        return bytes(self._handles.of_widget(canvas).kept["set_buffer"][start : start + count])

    def time_calls(self) -> None:
        STOPWATCH.is_on = True

    def count_handles(self) -> int:
        return len(self._handles)

    def _serve_until_return(self) -> Any:
        buffers: list[bytearray] = []

        def attached(value: dict[str, Any]) -> Any:
            return buffers[value["buffer"]] if "buffer" in value else value

        for line in self._lines:
            if line == GREETING:
                self._on_restart()
            try:
                if line.startswith(b"#"):
                    buffers.append(bytearray(self._lines.read(int(line[1:]))))
                    continue
                text = line.decode(errors="replace")
                message = json.loads(text, object_hook=attached) if buffers else json.loads(text)
            except ValueError:  # The firmware was reset in the middle of a line.
                continue
            buffers.clear()
            kind, value, calls, released = message
            earlier, self._failure = self._failure, None
            results = [self._run(*call) for call in calls]
            for handle in released:
                self._handles.release(handle)
            if kind == "return":
                self._failure = earlier or self._failure  # For the call that led to the callback.
                return value
            failure, self._failure = self._failure, earlier
            self._send(*(("error", failure) if failure else ("ok", results[-1])))
        os._exit(0)  # An exception could not leave a callback, and there is nothing to save.

    def _run(self, handle: int, name: str, encoded: list[Any], keep_as: int | None) -> Any:
        try:
            target = self._handles.entry(handle)
            slots: list[int] = []
            args = [self._decode(arg, slots) for arg in encoded]
            self._keep_alive(target, name, args)
            if name == "add_event_cb" and args[-1] is None:
                args[-1] = self._slots[slots[0]][1]
            is_lvgl = not isinstance(target.value, Server | Panel) or name == "turn"
            result = STOPWATCH.timed(name if is_lvgl else "", getattr(target.value, name), *args)
            if keep_as:
                self._handles.add(result, keep_as, handle)
            reply = self._encode(result, handle) if keep_as is None else None
            is_timer = isinstance(result, lv.timer_t)
            (self._handles.entry(reply["handle"]) if reply and is_timer else target).slots += slots
            if name == "delete" and isinstance(target.value, lv.timer_t):
                self._handles.free_slots_of(target)
                self._handles.release(handle)
            return reply
        except Exception as error:
            self._failure = self._failure or (type(error).__name__, f"{name}: {error}")
            return None
        finally:
            self._bury_deleted()

    def _keep_alive(self, target: Entry, name: str, args: list[Any]) -> None:
        """On the device the collector sees LVGL's pointers to Python's memory. CPython's cannot."""
        if isinstance(target.value, lv.obj):
            for arg in args:
                if isinstance(arg, bytearray):
                    target.kept[name] = arg
                elif isinstance(arg, lv.style_t):
                    target.kept[id(arg)] = arg

    def _bury_deleted(self) -> None:
        if not self._deletions_running:
            self._handles.bury_deleted()

    def _call_back(self, slot: int, args: tuple[Any, ...]) -> Any:
        event = args[0] if args and isinstance(args[0], lv.event_t) else None
        is_deletion = event is not None and event.get_code() == lv.EVENT.DELETE
        self._deletions_running += is_deletion
        self._bury_deleted()
        encoded = [self._encode(arg) for arg in args]
        # Structs handed to a callback are on LVGL's stack.
        borrowed = [e for e, arg in zip(encoded, args) if isinstance(arg, lv.Struct)]
        for struct in borrowed:
            struct["borrowed"] = True
        self._send("callback", (slot, encoded))
        result = self._serve_until_return()
        for struct in borrowed:
            self._handles.release(struct["handle"])
        self._deletions_running -= is_deletion
        return result

    def _send(self, kind: str, value: Any) -> None:
        message = (
            kind,
            value,
            *self._handles.take_news(),
            STOPWATCH.take(),
            self._panel.take_missing(),
        )
        line = json.dumps(message, ensure_ascii=False)
        self._link.sendall(line.encode() + b"\n")

    def _decode(self, value: Any, slots: list[int]) -> Any:
        match value:
            case int() | str():
                return value
            case {"handle": handle}:
                return self._handles.entry(handle).value
            case {"callback": slot}:
                slots.append(slot)
                if slot not in self._slots:
                    call_back = functools.partial(STOPWATCH.timed, "", self._call_back, slot)
                    self._slots[slot] = (lambda *args: call_back(args)), {}
                return self._slots[slot][0]
            case {"bytes": data}:
                return bytearray(base64.b64decode(data))
            case {"fields": fields}:
                return {key: self._decode(item, slots) for key, item in fields.items()}
            case list():
                return [self._decode(item, slots) for item in value]
        return value

    def _encode(self, value: Any, source: int = 0) -> Any:
        if value is None or isinstance(value, int | str | float | list | tuple):
            return value
        if isinstance(value, bytes):
            return {"bytes": base64.b64encode(value).decode()}
        handle = self._handles.add(value, source=source)
        return {"handle": handle, "class": signatures.class_name(type(value))}


def _is_enum(name: str) -> bool:
    return name.isupper() and not name.startswith("_")
