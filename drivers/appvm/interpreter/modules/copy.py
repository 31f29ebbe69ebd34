"""Python's `copy`, for containers and plain objects."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def copy(value: Any) -> Any:
    return _copied(value, lambda part: part, {})


def deepcopy(value: Any, seen: Any = None) -> Any:
    seen = {} if seen is None else seen
    if id(value) in seen:
        return seen[id(value)]
    return _copied(value, lambda part: deepcopy(part, seen), seen)


def _copied(value: Any, inner: Any, seen: dict[int, Any]) -> Any:
    kind = type(value)
    twin: Any
    if kind in (tuple, set, bytearray):
        return kind([inner(item) for item in value])
    if kind is list:
        twin = seen[id(value)] = []
        twin += [inner(item) for item in value]
    elif isinstance(value, dict):
        is_default = hasattr(value, "default_factory")
        twin = seen[id(value)] = kind(value.default_factory) if is_default else kind()  # type: ignore[attr-defined]
        for key, item in value.items():
            twin[key] = inner(item)
    elif hasattr(value, "__dict__") and hasattr(kind, "__module__"):  # Of a class in Python.
        twin = seen[id(value)] = object.__new__(kind)
        for name, item in value.__dict__.items():
            object.__setattr__(twin, name, inner(item))
    else:
        return value[:] if kind.__name__ == "array" else value
    return twin
