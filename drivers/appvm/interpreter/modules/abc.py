"""Python's `abc`, which here enforces nothing."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ABC:
    pass


def abstractmethod(method: Any) -> Any:
    return method
