"""Python's `bisect`."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def bisect_left(items: Any, value: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _first(items, lo, hi, lambda item: not (key(item) if key else item) < value)


def bisect(items: Any, value: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _first(items, lo, hi, lambda item: value < (key(item) if key else item))


def insort(items: Any, value: Any, *, key: Any = None) -> None:
    items.insert(bisect(items, key(value) if key else value, key=key), value)


bisect_right, insort_right = bisect, insort


def _first(items: Any, low: int, high: int | None, holds: Any) -> int:
    high = len(items) if high is None else high
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(items[middle]) else (middle + 1, high)
    return low
