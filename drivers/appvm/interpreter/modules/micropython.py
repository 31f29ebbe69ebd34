"""All of `micropython` that is safe. The compiler folds `const` itself."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def const(value: Any) -> Any:
    return value
