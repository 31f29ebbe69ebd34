"""Python's `dataclasses`. vm_fields.c gives each class the names that it annotates."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MISSING = object()


class FrozenInstanceError(AttributeError):
    pass


class field:
    def __init__(self, default: Any = MISSING, default_factory: Any = None, **options: Any) -> None:
        self.name = ""
        self.default, self.default_factory = default, default_factory
        self.init, self.repr, self.compare = [
            options.get(name, True) for name in ("init", "repr", "compare")
        ]


def dataclass(kind: Any = None, **options: Any) -> Any:
    if kind is None:
        return lambda kind: dataclass(kind, **options)
    own = kind.__dict__
    members = list(getattr(kind, "__dataclass_fields__", ()))
    for name in own.get("_annotated", ()):
        value = own.get(name, MISSING)
        member = value if isinstance(value, field) else field(value)
        member.name = name
        names = [each.name for each in members] + [name]
        members[names.index(name) : names.index(name) + 1] = [member]
    methods: dict[str, Any] = {"__init__": _begin, "__repr__": _shown, "__eq__": _is_equal}
    if options.get("order"):
        methods["__lt__"] = lambda a, b: _compared(a) < _compared(b)
        methods["__le__"] = lambda a, b: _compared(a) <= _compared(b)
        methods["__gt__"] = lambda a, b: _compared(a) > _compared(b)
        methods["__ge__"] = lambda a, b: _compared(a) >= _compared(b)
    if options.get("frozen") or options.get("unsafe_hash"):
        methods["__hash__"] = lambda self: hash(_compared(self))
    if options.get("frozen"):
        methods["__setattr__"] = _refuse
    for name, method in methods.items():
        if name not in own and options.get(name.strip("_"), True):
            setattr(kind, name, method)
    kind.__dataclass_fields__ = tuple(members)
    return kind


def fields(value: Any) -> Any:
    return value.__dataclass_fields__


def is_dataclass(value: Any) -> bool:
    return hasattr(value, "__dataclass_fields__")


def asdict(value: Any) -> Any:
    if is_dataclass(value):
        return {each.name: asdict(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, dict):
        return {key: asdict(item) for key, item in value.items()}
    return type(value)(map(asdict, value)) if type(value) in (list, tuple) else value


def astuple(value: Any) -> Any:
    return tuple([getattr(value, each.name) for each in fields(value)])


def replace(value: Any, **changes: Any) -> Any:
    kept = {each.name: getattr(value, each.name) for each in fields(value) if each.init}
    return type(value)(**(kept | changes))


def _begin(self: Any, *values: Any, **named: Any) -> None:
    left = list(values)
    for each in fields(self):
        if each.init and (left or each.name in named):
            value = left.pop(0) if left else named.pop(each.name)
        else:
            value = each.default_factory() if each.default_factory else each.default
        if value is not MISSING:
            object.__setattr__(self, each.name, value)
        elif each.init:
            raise TypeError(f"{type(self).__name__}() needs the argument '{each.name}'")
    if left or named:
        raise TypeError(f"{type(self).__name__}() got too many arguments: {left or list(named)}")
    if hasattr(self, "__post_init__"):
        self.__post_init__()


def _shown(self: Any) -> str:
    parts = [each.name + "=" + repr(getattr(self, each.name)) for each in fields(self) if each.repr]
    return f"{type(self).__name__}({', '.join(parts)})"


def _compared(self: Any) -> Any:
    return tuple([getattr(self, each.name) for each in fields(self) if each.compare])


def _is_equal(self: Any, other: Any) -> bool:
    return type(self) is type(other) and _compared(self) == _compared(other)


def _refuse(self: Any, name: str, value: Any) -> None:
    raise FrozenInstanceError(f"cannot assign to field '{name}'")
