"""What a command is given: who asks, and fields that are checked as they are read."""

from typing import TYPE_CHECKING

from system.errors import Failure

if TYPE_CHECKING:
    from agent.caller import Caller
    from system.shapes import JsonIn


class Request:
    """One use of a command. A field without a default is required."""

    def __init__(self, caller: Caller, fields: JsonIn) -> None:
        self.caller = caller
        self.fields = fields

    def require(self, role: str, what: str) -> None:
        """Refuses a lesser caller. A command calls it for an option that needs more than itself."""
        if not self.caller.is_at_least(role):
            raise Failure("forbidden", f"{what} needs the role {role}.")

    def has(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def text(self, key: str, default: str | None = None) -> str:
        value = self._value(key, default)
        if not isinstance(value, str):
            raise _wrong(key, "text")
        return value

    def integer(self, key: str, default: int | None = None) -> int:
        value = self._value(key, default)
        if type(value) is not int:
            raise _wrong(key, "a whole number")
        return value

    def between(self, key: str, low: int, high: int, default: int | None = None) -> int:
        value = self.integer(key, default)
        if not low <= value <= high:
            raise _wrong(key, f"from {low} to {high}")
        return value

    def flag(self, key: str, default: bool | None = None) -> bool:
        value = self._value(key, default)
        if value not in (True, False):
            raise _wrong(key, "true or false")
        return bool(value)

    def choice(self, key: str, choices: tuple[str, ...], default: str | None = None) -> str:
        value = self.text(key, default)
        if value not in choices:
            raise _wrong(key, "one of " + ", ".join(choices))
        return value

    def record(self, key: str, wanted: str = "an object") -> JsonIn:
        """An object, which is empty if it is left out."""
        value = self._value(key, {})
        if not isinstance(value, dict):
            raise _wrong(key, wanted)
        return value

    @property
    def echoed_id(self) -> int | str | None:
        """The `id` by which a host matches a reply to its request."""
        id = self.fields.get("id")
        return id if isinstance(id, (int, str)) else None

    def _value(self, key: str, default: object) -> object:
        if self.has(key):
            return self.fields[key]
        if default is None:
            raise _wrong(key, "given")
        return default


def _wrong(key: str, wanted: str) -> Failure:
    return Failure("bad_request", f"{key} must be {wanted}.")
