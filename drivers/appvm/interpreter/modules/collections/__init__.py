"""MicroPython's `collections`, with the classes and defaults that apps expect."""

import ucollections
from ucollections import OrderedDict, namedtuple  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DEFAULT_MAXLEN = 4096  # MicroPython's deque takes all of its room at once.


def deque(items: Any = (), maxlen: int | None = None) -> Any:
    """Without `maxlen`, a full one raises IndexError, so that nothing is lost unseen."""
    return ucollections.deque(items, maxlen or _DEFAULT_MAXLEN, int(not maxlen))


class defaultdict(dict):  # type: ignore[type-arg]
    def __init__(self, make: Any, items: Any = ()) -> None:
        super().__init__(items)
        self.default_factory = make

    def __getitem__(self, key: Any) -> Any:
        if key not in self:
            self[key] = self.default_factory()
        return self.get(key)


class Counter(dict):  # type: ignore[type-arg]
    def __init__(self, items: Any = ()) -> None:
        super().__init__()
        self.update(items)

    def __getitem__(self, key: Any) -> Any:
        return self.get(key, 0)

    def update(self, items: Any) -> None:  # type: ignore[override]
        for key, count in items.items() if isinstance(items, dict) else ((i, 1) for i in items):
            self[key] += count

    def most_common(self, count: int | None = None) -> list[tuple[Any, int]]:
        return sorted(self.items(), key=lambda entry: -entry[1])[:count]

    def total(self) -> int:
        return sum(self.values())

    def __add__(self, other: Any) -> Any:
        both = Counter(self)
        both.update(other)
        return Counter({key: count for key, count in both.items() if count > 0})

    def __sub__(self, other: Any) -> Any:
        return self + {key: -count for key, count in other.items()}
