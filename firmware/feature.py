"""A feature as the core sees it: what it declares, and its `attach`."""

from typing import TYPE_CHECKING, Callable

from system.stored import Stored

if TYPE_CHECKING:
    from types import ModuleType


class Feature:
    """A package of firmware/features. What it declares can be read without attaching it.

    Its `declared` module, if it has one, holds its Settings, Stored files and EventKinds,
    the features that it `NEEDS`, and `IN_SAFE_MODE` if it runs there too. The package imports
    nothing else until `attach` is called, so a broken feature cannot keep safe mode from starting.
    """

    def __init__(self, name: str) -> None:
        package: ModuleType = __import__("firmware.features." + name, None, None, ("attach",))
        declared = package.declared.__dict__ if hasattr(package, "declared") else {}
        self.attach: Callable[[object], object] = package.attach
        self.declarations: list[object] = list(declared.values())
        self.runs_in_safe_mode: bool = declared.get("IN_SAFE_MODE", False)

    @property
    def files(self) -> list[Stored]:
        return [each for each in self.declarations if isinstance(each, Stored)]
