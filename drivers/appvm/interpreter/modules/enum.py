"""Python's `Enum` and `auto`. MicroPython has no metaclasses, so an object stands for the class."""

import builtins

import _host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_build_class, _isinstance = __build_class__, isinstance


class auto:
    pass


class Enum:
    name: str
    value: Any

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __repr__(self) -> str:
        return f"<{self}: {self.value!r}>"


class _Enumeration:
    def __init__(self, written: Any) -> None:
        self._class = written
        self._members: list[Any] = []
        self.__members__: dict[str, Any] = {}
        last: Any = 0
        for name, value in list(written.__dict__.items()):
            is_method = callable(value) or _isinstance(value, (property, staticmethod, classmethod))
            if not (is_method or name.startswith("_")):
                last = last + 1 if _isinstance(value, auto) else value
                self._add(name, last)

    def _add(self, name: str, value: Any) -> None:
        if not any(each.value == value for each in self):
            parts = value if _isinstance(value, tuple) else (value,)
            member = self._class(*(parts if "__init__" in self._class.__dict__ else ()))
            member.name, member.value = name, value
            self._members.append(member)
        self.__members__[name] = self(value)
        setattr(self._class, name, self(value))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._class, name)

    def __getitem__(self, name: str) -> Any:
        return self.__members__[name]

    def __call__(self, value: Any) -> Any:
        for member in self:
            if member is value or member.value == value:
                return member
        raise ValueError(f"{value!r} is not a valid {self._class.__name__}")

    def __iter__(self) -> Any:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)


def _new_class(body: Any, name: str, *bases: Any) -> Any:
    if Enum not in bases:
        return _build_class(body, name, *bases)
    if len(bases) > 1:
        raise TypeError("an Enum has no other base here. Use its members' .value")
    was_kept = _host.keep_order(True)
    try:
        return _Enumeration(_build_class(body, name, Enum))
    finally:
        _host.keep_order(was_kept)


def _is_instance(value: Any, kind: Any) -> bool:
    return _isinstance(value, kind._class if type(kind) is _Enumeration else kind)


builtins.__build_class__ = _new_class  # type: ignore[assignment]
builtins.isinstance = _is_instance
