"""Checks on what an app passes to `claw`. Each returns the value, or raises for the app to see."""

from typing import Any, Collection

from apps.runtime.inbox import Callback

MAX_TEXT_BYTES = 4000


def number(value: object, what: str, low: float, high: float) -> float:
    if not (type(value) is int or type(value) is float):
        raise TypeError(f"{what} must be a number")
    if not low <= value <= high:
        raise ValueError(f"{what} must be from {low} to {high}")
    return value


def integer(value: object, what: str, low: int, high: int) -> int:
    """A fraction is rounded, as `WIDTH / 2` is natural to write."""
    return round(number(value, what, low, high))


def text(value: object, what: str = "text", max_bytes: int = MAX_TEXT_BYTES) -> str:
    """A number stands for its digits."""
    if type(value) not in (str, int, float):
        raise TypeError(f"{what} must be a string")
    result = str(value)
    if len(result.encode()) > max_bytes:
        raise ValueError(f"{what} holds at most {max_bytes} bytes")
    return result.replace("\0", "")


def choice(value: object, what: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{what} must be one of: {', '.join(sorted(choices))}")
    return value


def sequence(value: object, what: str, max_items: int) -> list[Any]:
    if not isinstance(value, (list, tuple)):
        raise TypeError(f"{what} must be a list")
    if len(value) > max_items:
        raise ValueError(f"{what} holds at most {max_items} items")
    return list(value)


def callback(value: object, what: str = "the handler") -> Callback:
    if not isinstance(value, Callback):
        raise TypeError(f"{what} must be a function")
    return value
