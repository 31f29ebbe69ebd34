"""The guard that keeps exceptions out of LVGL, which one unwinding through its C code wedges."""

from typing import Callable

from system import log

_unshown: list[Exception] = []


def guarded(function: Callable[..., object]) -> Callable[..., None]:
    def call(*args: object) -> None:
        try:
            function(*args)
        except Exception as error:
            report(error)

    return call


def report(error: Exception) -> None:
    log.exception("a fault on the screen", error)
    _unshown[:] = [error]


def is_any_unshown() -> bool:
    return bool(_unshown)


def take() -> Exception | None:
    """The latest fault, once, for the shell to show."""
    return _unshown.pop() if _unshown else None
