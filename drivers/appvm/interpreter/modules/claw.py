"""`claw`, as an app sees it. It only forwards: the firmware checks every call.

call:   [service, name, arguments, keywords, [[position or keyword, callback number], ...]]
        The name "" asks for the service's names.
reply:  [exception's name or null, value or message, numbers of callbacks to forget]
"""

import builtins as _builtins
import sys as _sys

import _host
import _math
import ujson as _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable


class PermissionError(OSError):
    """The person has not allowed this app to do that."""


_ERRORS = {
    error.__name__: error
    for error in (AttributeError, OSError, PermissionError, RuntimeError, TypeError, ValueError)
}
_PLAIN = (int, str, list, tuple, dict, float)
_SEQUENCES = ("array", "deque", "dict_view", "generator", "map", "range")
_callbacks: dict[int, Callable[..., Any]] = {}
_last_callback = 0


class _Service:
    """A part of `claw`. It learns its functions when one is first wanted."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._names: list[str] = []

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._learn():
            return getattr(self, name)
        raise AttributeError(f"claw.{self._name} has no {name}. It has: {', '.join(self._names)}")

    def _learn(self) -> list[str]:
        if not self._names:
            self._names = _call(self._name, "", [], {})
            for name in self._names:
                if name not in self.__dict__:
                    forward = _forwarder(self._name, name)
                    setattr(self, name, forward() if name.isupper() else forward)
        return self._names


def _forwarder(service: str, name: str) -> Callable[..., Any]:
    return lambda *arguments, **keywords: _call(service, name, list(arguments), keywords)


def run() -> None:
    while True:
        (number, arguments), released = _exchange("app", "next_event", [], {}, [])
        callback = _callbacks[number]
        _forget(released)
        callback(*arguments)


def exit() -> None:
    _call("app", "finish", [], {})


def notify(text: str) -> Any:
    return _call("notify", "send", [text], {})


def __getattr__(name: str) -> Any:
    if name != "args":
        raise AttributeError(f"claw has no {name}. It has: {_offered}")
    globals()[name] = _call("app", "args", [], {})
    return globals()[name]


def _finish(names: dict[str, Any]) -> None:
    """Runs after the file's last line."""
    sequel, main = _call("app", "sequel", [], {}), names.get("run")
    if sequel == "events":
        run()
    elif sequel == "script" and main is not None and _host.takes_one_argument(main):
        _call("app", "finish", [main(__getattr__("args"))], {})


def _call(service: str, name: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
    lent = _lend(arguments, range(len(arguments))) + _lend(keywords, list(keywords))
    try:
        value, released = _exchange(service, name, arguments, keywords, lent)
    except Exception:
        _forget([number for _, number in lent])
        raise
    _forget(released)
    return value


def _exchange(*call: Any) -> tuple[Any, list[int]]:
    if call[0] != "ui":  # Which checks each value itself, and must be quick.
        _refuse_sets(call)
    error, value, released = _json.loads(_host.call(_json.dumps(call)))
    if error:
        raise _ERRORS[error](value)
    return value, released


def _refuse_sets(value: Any) -> None:
    """MicroPython's JSON would turn {"a", "b"} into {"a": "b"} without a word."""
    if isinstance(value, (set, frozenset)):
        raise TypeError("claw cannot take a set: pass a list")
    if isinstance(value, (list, tuple, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            _refuse_sets(item)


def _lend(values: Any, places: Any) -> list[tuple[Any, int]]:
    """Takes the functions out of `values`, and gives each a number for the firmware to call.

    A path becomes its text, and a deque, a range or the like a list.
    """
    global _last_callback
    lent = []
    for place in places:
        value = values[place]
        if value is None or isinstance(value, _PLAIN):
            continue
        if callable(value):
            _last_callback += 1
            _callbacks[_last_callback], values[place] = value, None
            lent.append((place, _last_callback))
        elif hasattr(value, "joinpath"):
            values[place] = str(value)
        elif type(value).__name__ in _SEQUENCES:
            values[place] = list(value)
    return lent


def _forget(numbers: list[int]) -> None:
    for number in numbers:
        _callbacks.pop(number, None)


def _call_tool(tool: str, arguments: Any = None, **keywords: Any) -> Any:
    return _call("tools", "call", [tool, (arguments or {}) | keywords], {})


def _read_bytes(name: str) -> bytes:
    import binascii

    return binascii.a2b_base64(_call("files", "read_bytes", [name], {}))


def _write_bytes(name: str, data: bytes) -> None:
    import binascii

    _call("files", "write_bytes", [name, binascii.b2a_base64(data).decode()], {})


def _sorted(items: Any, **options: Any) -> list[Any]:
    copy = list(items)
    copy.sort(**options)  # The one in _methods.py, which is stable.
    return copy


def _dir(*things: Any) -> list[str]:
    """MicroPython's only tries the names that the VM has met."""
    return list(things[0]._learn()) if things and type(things[0]) is _Service else _tried(*things)


_tried = dir
_builtins.sorted, _builtins.dir = _sorted, _dir
_sys.modules["math"] = _math
for _name in _call("app", "services", [], {}):
    if _name not in ("app", "time") and _name not in globals():
        globals()[_name] = _Service(_name)
        _sys.modules["claw." + _name] = globals()[_name]  # So that `import claw.ui` works too.
globals()["tools"].call = _call_tool
globals()["files"].read_bytes, globals()["files"].write_bytes = _read_bytes, _write_bytes
del TYPE_CHECKING
_offered = ", ".join(sorted(name for name in globals() if not name.startswith("_")))
