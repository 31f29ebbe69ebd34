"""`claw`, as an app sees it. It only forwards: the firmware checks every call.

call:   [service, name, arguments, keywords, [[position or keyword, callback number], ...]]
reply:  [exception's name or null, value or message, numbers of callbacks to forget]
"""

import builtins
import json
import sys

import _host
import _math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable


class PermissionError(OSError):
    """The person has not allowed this app to do that."""


_ERRORS = {
    error.__name__: error
    for error in (AttributeError, OSError, PermissionError, RuntimeError, TypeError, ValueError)
}
_callbacks: dict[int, Callable[..., Any]] = {}
_last_callback = 0


class _Service:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)

        def forward(*arguments: Any, **keywords: Any) -> Any:
            return _call(self._name, name, list(arguments), keywords)

        member = forward() if name.isupper() else forward
        setattr(self, name, member)
        return member

    def __call__(self, *arguments: Any, **keywords: Any) -> None:
        raise AttributeError("there is no function claw." + self._name)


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
    if name.startswith("_"):
        raise AttributeError(name)
    member = globals()[name] = _call("app", "args", [], {}) if name == "args" else _Service(name)
    return member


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
    error, value, released = json.loads(_host.call(json.dumps(call)))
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
    """Takes the functions out of `values`, and gives each a number for the firmware to call."""
    global _last_callback
    lent = []
    for place in places:
        if callable(values[place]):
            _last_callback += 1
            _callbacks[_last_callback], values[place] = values[place], None
            lent.append((place, _last_callback))
    return lent


def _forget(numbers: list[int]) -> None:
    for number in numbers:
        _callbacks.pop(number, None)


def _call_tool(tool: str, arguments: Any = None, **keywords: Any) -> Any:
    return _call("tools", "call", [tool, (arguments or {}) | keywords], {})


def _sorted(items: Any, **options: Any) -> list[Any]:
    copy = list(items)
    copy.sort(**options)  # The one in _methods.py, which is stable.
    return copy


builtins.sorted = _sorted
sys.modules["math"] = _math
for _name in ("ui", "state", "agent", "tools", "http"):  # So that `import claw.ui` works too.
    sys.modules["claw." + _name] = __getattr__(_name)
sys.modules["claw.tools"].call = _call_tool  # type: ignore[attr-defined]
