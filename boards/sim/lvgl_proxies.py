"""Objects that stand for those in the display process. Nothing here knows a particular widget.

A call whose result nobody waits for is queued, so a fault in it is raised by a later call.
"""

import binascii
from typing import Any, Callable

import _lease
import _pace

from boards.sim.lvgl_link import MODULE, SERVER, DisplayLink, LvReferenceError

_WIDGET_BYTES = 256  # With its styles and events, in the heap that LVGL shares on a Tab5.
_READ_BACK_BYTES = 48 * 1024

_widgets: "dict[int, WidgetProxy]" = {}
_classes: dict[str, Any] = {}
_members: dict[tuple[str, str], Any] = {}
_set = object.__setattr__


class Proxy:
    _class_name = ""
    _handle: int | None = None
    _is_watched = False  # A callback must run during the call that causes it, not after.

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        key = (self._class_name, name)
        if key not in _members:
            _members[key] = link.call(SERVER, "describe_member", (_encode(self), name))
        if _members[key] == "field":
            return link.call(SERVER, "get_field", (_encode(self), name))
        setattr(_classes[self._class_name], name, _method(name, _members.pop(key)))
        return getattr(self, name)


class WidgetProxy(Proxy):
    """A widget's proxy, which lives until LVGL deletes it."""

    _pixels: Any = None

    def __init__(self, *args: object) -> None:
        encoded = [_encode(arg) for arg in args or (None,)]
        self._handle = link.new_handle()
        _widgets[self._handle] = self
        if ballast := _pace.ballast(_WIDGET_BYTES):
            self._ballast = ballast
        link.post(MODULE, self._class_name, encoded, self._handle)

    def add_event_cb(self, callback: Callable[[Any], None], code: int, user_data: object) -> object:
        if code not in _TOUCH_EVENTS:
            self._is_watched = True
        return _add_event_cb(self, callback, code, user_data)

    def set_buffer(self, pixels: Any, *args: object) -> None:
        self._pixels = pixels
        link.post(_handle_of(self), "set_buffer", [link.attach(pixels)] + list(args))

    def get_draw_buf(self) -> Any:
        draw_buf = link.call(_handle_of(self), "get_draw_buf", ())
        _set(draw_buf, "_canvas", self)
        return draw_buf

    def read_back(self) -> None:
        """After LVGL has drawn in its copy of the buffer."""
        for start in range(0, len(self._pixels), _READ_BACK_BYTES):
            piece = link.call(SERVER, "read_back", (_encode(self), start, _READ_BACK_BYTES))
            self._pixels[start : start + len(piece)] = piece

    def invalidate(self) -> None:
        """The device's canvas shares its buffer with Python; here it is copied again."""
        if self._pixels is not None:
            link.post(SERVER, "refill", (_encode(self), link.attach(self._pixels)))
        link.post(_handle_of(self), "invalidate", ())


class Struct(Proxy):
    """A struct's proxy, which lives until the garbage collector finds it unused."""

    def __init__(self, *args: object) -> None:
        handle = link.new_handle()
        _lend(self, handle)
        link.post(MODULE, self._class_name, [_encode(arg) for arg in args], handle)

    def __setattr__(self, name: str, value: object) -> None:
        link.post(SERVER, "set_field", (_encode(self), name, _encode(value)))


class Enum:
    def __init__(self, path: list[str]) -> None:
        self._path = path

    def __getattr__(self, name: str) -> Any:
        value = link.call(SERVER, "constant", self._path + [name])
        setattr(self, name, value)
        return value


def module_member(name: str) -> Any:
    kind, detail = link.call(SERVER, "describe", (name,))
    if kind == "class":
        return _class(name)
    if kind == "enum":
        return Enum([name])
    if kind == "function":
        function = _method(name, detail)
        return lambda *args: function(_MODULE, *args)
    return link.call(SERVER, "constant", (name,))


def _class(name: str) -> Any:
    if name not in _classes:
        base, enums = link.call(SERVER, "describe_class", (name,))
        members: dict[str, object] = {enum: Enum([name, enum]) for enum in enums}
        members["_class_name"] = name
        parent = _class(base) if base else WidgetProxy if name == "obj" else Struct
        _classes[name] = type(name, (parent,), members)
    return _classes[name]


def _method(name: str, returns: str) -> Callable[..., Any]:
    """`returns` is "nothing", "value", or the class of a struct that is sure to come back."""

    def method(self: Proxy, *args: object) -> Any:
        target = _handle_of(self)
        encoded = [arg if type(arg) is int else _encode(arg) for arg in args]
        if returns == "value" or (returns == "nothing" and self._is_watched):
            return link.call(target, name, encoded)
        if returns == "nothing":
            return link.post(target, name, encoded)
        handle = link.new_handle()
        link.post(target, name, encoded, handle)
        return _lend(object.__new__(_class(returns)), handle)

    return method


def _handle_of(proxy: Proxy) -> int:
    if proxy._handle is None:
        raise LvReferenceError("Referenced object was deleted!")
    return proxy._handle


def _lend(struct: Any, handle: int) -> Any:
    _set(struct, "_handle", handle)
    _set(struct, "_lease", _lease.Lease(handle))
    return struct


def _encode(value: Any) -> object:
    if value is None or isinstance(value, (str, bool, int, float)):
        return value
    if isinstance(value, Proxy):
        return {"handle": _handle_of(value)}
    if isinstance(value, (list, tuple)):
        return [_encode(item) for item in value]
    if isinstance(value, dict):
        return {"fields": {key: _encode(item) for key, item in value.items()}}
    if callable(value):
        return {"callback": link.hold(value)}
    return {"bytes": binascii.b2a_base64(value, newline=False).decode()}


def _decode(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if "bytes" in value:
        return binascii.a2b_base64(value["bytes"])
    handle = value["handle"]
    if handle in _widgets:
        return _widgets[handle]
    proxy = object.__new__(_class(value["class"]))
    if isinstance(proxy, WidgetProxy):
        _widgets[handle] = proxy
    elif not value.get("borrowed"):
        return _lend(proxy, handle)
    _set(proxy, "_handle", handle)
    return proxy


def _forget(handle: int) -> None:
    if handle in _widgets:
        _widgets.pop(handle)._handle = None


link = DisplayLink(_decode, _forget)
_MODULE = Proxy()
_MODULE._handle = MODULE
_TOUCH_EVENTS = link.call(SERVER, "touch_events", ())
_add_event_cb = _method("add_event_cb", "event_dsc_t")
