"""Lets firmware import from `typing`. MicroPython has none, and never evaluates annotations."""

TYPE_CHECKING = False


class _Generic:
    def __getitem__(self, parameters: object) -> type:
        return object


Generic = _Generic()
TypeVar = str


def cast(kind: str, value: object) -> object:
    return value


def __getattr__(name: str) -> type:
    return object
