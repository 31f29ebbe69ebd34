"""A group of settings that a browser may fill in."""

from typing import TYPE_CHECKING, Callable

if TYPE_CHECKING:
    from system.settings import Settings
    from system.shapes import JsonOut


class Form:
    """Each field is a setting's key, its label, and a type of channels/kind.py.

    `complete` turns the checked values that were given into all that must be stored with them.
    """

    def __init__(
        self,
        name: str,
        title: str,
        *fields: tuple[str, str, str],
        complete: Callable[[Settings, JsonOut], JsonOut] = lambda settings, values: values,
    ) -> None:
        self.name = name
        self.title = title
        self.fields = fields
        self.complete = complete
