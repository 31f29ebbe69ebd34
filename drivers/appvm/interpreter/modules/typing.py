"""Python's `typing`. Annotations are never evaluated, so most names only have to exist."""

import builtins

from ucollections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_build_class = __build_class__


class _Type:
    """Stands for any type, whatever is done with it."""

    def __getitem__(self, _: Any) -> Any:
        return self

    def __call__(self, *_: Any, **__: Any) -> Any:
        return self

    __or__ = __ror__ = __getitem__


class Generic:
    pass


class Protocol:
    pass


class NamedTuple:
    pass


class TypedDict:
    pass


def cast(kind: Any, value: Any) -> Any:
    return value


def NewType(name: str, kind: Any) -> Any:
    return final


def final(value: Any) -> Any:
    return value


overload = override = runtime_checkable = no_type_check = final


def __getattr__(name: str) -> Any:
    if not name[0].isupper():
        raise AttributeError(name)
    return _Type()


def _new_class(body: Any, name: str, *bases: Any, **_: Any) -> Any:
    if TypedDict in bases:
        return dict
    made = _build_class(body, name, *[base for base in bases if not isinstance(base, _Type)])
    return _named_tuple(made) if NamedTuple in bases else made


def _named_tuple(written: Any) -> Any:
    fields, members = written._annotated, dict(written.__dict__)
    defaults = {name: members.pop(name) for name in fields if name in members}
    base = namedtuple(written.__name__, fields)  # type: ignore[misc]

    def begin(self: Any, *values: Any, **named: Any) -> None:
        rest = {name: defaults[name] for name in fields[len(values) :] if name in defaults}
        super(made, self).__init__(*values, **(rest | named))

    def replaced(self: Any, **changes: Any) -> Any:
        return made(**(dict(zip(fields, self)) | changes))

    # A subclass loses the tuple's hash and order, so one is made only for methods or defaults.
    if not defaults and all(name.startswith("_") for name in members):
        return base
    members.update(__init__=begin, _replace=replaced, __hash__=lambda self: hash(tuple(self)))
    made: Any = type(written.__name__, (base,), members)
    return made


builtins.__build_class__ = _new_class  # type: ignore[assignment]
