"""Python's `functools`. A function here has no attributes, so a cached one has no `cache_clear`."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def partial(function: Any, *first: Any, **named: Any) -> Any:
    return lambda *rest, **more: function(*(first + rest), **(named | more))


def reduce(function: Any, items: Any, *initial: Any) -> Any:
    total = initial
    for item in items:
        total = (function(total[0], item) if total else item,)
    if not total:
        raise TypeError("reduce() of empty iterable with no initial value")
    return total[0]


def wraps(wrapped: Any) -> Any:
    return lambda wrapper: wrapper


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if callable(maxsize):
        return lru_cache()(maxsize)

    def decorate(function: Any) -> Any:
        known: dict[Any, Any] = {}
        recent: list[Any] = []

        def cached(*values: Any, **named: Any) -> Any:
            key = (values, tuple(sorted(named.items()))) if named else (values,)
            result = known[key] = known[key] if key in known else function(*values, **named)
            if maxsize is not None:
                if key in recent:
                    recent.remove(key)
                recent.append(key)
                if len(recent) > maxsize:
                    del known[recent.pop(0)]
            return result

        return cached

    return decorate


cache = lru_cache(None)


class cached_property:
    def __init__(self, function: Any) -> None:
        self._function = function

    def __get__(self, instance: Any, kind: Any) -> Any:
        value = self._function(instance)
        setattr(instance, self._function.__name__, value)
        return value


def cmp_to_key(compare: Any) -> Any:
    class Key:
        def __init__(self, value: Any) -> None:
            self.value = value

        def __lt__(self, other: Any) -> Any:
            return compare(self.value, other.value) < 0

        def __gt__(self, other: Any) -> Any:
            return other < self

        def __eq__(self, other: Any) -> Any:
            return compare(self.value, other.value) == 0

    return Key


def total_ordering(kind: Any) -> Any:
    """For a class that has `__lt__` and `__eq__`."""
    kind.__gt__ = lambda a, b: not (a < b or a == b)
    kind.__le__ = lambda a, b: a < b or a == b
    kind.__ge__ = lambda a, b: not a < b
    return kind
