"""How a setting is declared: its key, its default, and the check of its value."""

from typing import Any, Callable, Generic, TypeVar

from system.errors import Failure
from system.net.errors import NetError
from system.net.url import parse_url
from system.text import is_number

Value = TypeVar("Value")


class SettingError(Failure):
    """A value that was refused. The message names the setting and what it takes, not the value.

    `field` is the key or the argument at fault, for a form to go to.
    """

    def __init__(self, sentence: str, next_step: str = "", field: str = "") -> None:
        super().__init__("bad_value", sentence, next_step)
        self.field = field


class Setting(Generic[Value]):
    """One setting. `check` gives a value's stored form, or raises ValueError with what it takes.

    A private one belongs to a network or a service, and is never listed. A backup takes it
    only as a Server's address or detail.
    """

    def __init__(
        self,
        key: str,
        default: Value,
        check: Callable[[object], Value],
        is_private: bool = False,
        is_secret: bool = False,
    ) -> None:
        self.key = key
        self.default = default
        self.is_private = is_private or is_secret
        self.is_secret = is_secret  # A key or a password, which is stored sealed.
        self._check = check

    def checked(self, value: object, label: str = "") -> Value:
        """The value as it would be stored. A form gives its `label`, to be named by that."""
        try:
            return self._check(value)
        except ValueError as error:
            raise SettingError(f"{label or self.key} must be {error}.", field=self.key)


class Server:
    """The settings that name one service. Its `key` is a secret, for that `address` alone."""

    def __init__(
        self, title: str, address: Setting[str], key: Setting[str], *details: Setting[Any]
    ) -> None:
        self.title = title
        self.address = address
        self.key = key
        self.details = details


def text(max_bytes: int, trim: bool = True) -> Callable[[object], str]:
    def check(value: object) -> str:
        if not isinstance(value, str) or len(value.encode()) > max_bytes:
            raise ValueError(f"text of at most {max_bytes} bytes")
        line = value.strip() if trim else value
        if line and min(line) < " ":
            raise ValueError("text on one line")
        return line

    return check


def whole(low: int, high: int) -> Callable[[object], int]:
    def check(value: object) -> int:
        if isinstance(value, str) and is_number(value.strip()):
            value = int(value)
        if type(value) is not int or not low <= value <= high:
            raise ValueError(f"a whole number from {low} to {high}")
        return value

    return check


def choice(*choices: str) -> Callable[[object], str]:
    def check(value: object) -> str:
        chosen = str(value).strip().lower().replace("-", "_")
        if chosen not in choices:
            raise ValueError("one of " + ", ".join(choices))
        return chosen

    return check


def flag(value: object) -> bool:
    if value not in (True, False):
        raise ValueError("true or false")
    return bool(value)


def address(value: object) -> str:
    url = text(512)(value)
    try:
        return url and str(parse_url(url))
    except NetError:
        raise ValueError("an http:// or https:// address, without a user name")
