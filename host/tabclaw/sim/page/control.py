"""The kinds of control that a virtual part may put on the page. controls.js draws each."""

import base64
import binascii
from collections.abc import Callable
from dataclasses import dataclass

from tabclaw.errors import UserError

MAX_FILE_BYTES = 16 * 1024 * 1024


@dataclass(frozen=True)
class Control:
    label: str

    def describe(self) -> dict[str, object]:
        return {"kind": type(self).__name__.lower(), "label": self.label}

    def take(self, value: object) -> None:
        raise UserError(f"{self.label} cannot be changed.")


@dataclass(frozen=True)
class Readout(Control):
    get: Callable[[], str]

    def describe(self) -> dict[str, object]:
        return super().describe() | {"value": self.get()}


@dataclass(frozen=True)
class Switch(Control):
    get: Callable[[], bool]
    set: Callable[[bool], object]

    def describe(self) -> dict[str, object]:
        return super().describe() | {"value": self.get()}

    def take(self, value: object) -> None:
        if not isinstance(value, bool):
            raise UserError(f"{self.label} is true or false.")
        self.set(value)


@dataclass(frozen=True)
class Slider(Control):
    low: int
    high: int
    unit: str
    get: Callable[[], int]
    set: Callable[[int], object]

    def describe(self) -> dict[str, object]:
        scale = {"low": self.low, "high": self.high, "unit": self.unit, "value": self.get()}
        return super().describe() | scale

    def take(self, value: object) -> None:
        if type(value) is not int or not self.low <= value <= self.high:
            raise UserError(f"{self.label} is a whole number from {self.low} to {self.high}.")
        self.set(value)


@dataclass(frozen=True)
class Pin(Control):
    """It is wired "open", "low" or "high", or with `max_mv` to a number of millivolts."""

    max_mv: int
    get: Callable[[], dict[str, object]]
    wire: Callable[[str | int], object]

    def describe(self) -> dict[str, object]:
        return super().describe() | {"max_mv": self.max_mv, "value": self.get()}

    def take(self, value: object) -> None:
        is_analog = self.max_mv and type(value) is int and 0 <= value <= self.max_mv
        if not isinstance(value, str | int) or not (is_analog or value in ("open", "low", "high")):
            analog = f", or 0 to {self.max_mv} millivolts" if self.max_mv else ""
            raise UserError(f"{self.label} is open, low or high{analog}.")
        self.wire(value)


@dataclass(frozen=True)
class Button(Control):
    press: Callable[[], object]

    def take(self, value: object) -> None:
        self.press()


@dataclass(frozen=True)
class File(Control):
    accept: str  # As the attribute of <input type="file">.
    take_bytes: Callable[[bytes], object]

    def describe(self) -> dict[str, object]:
        return super().describe() | {"accept": self.accept, "limit": MAX_FILE_BYTES}

    def take(self, value: object) -> None:
        try:
            content = base64.b64decode(str(value), validate=True)
        except binascii.Error:
            raise UserError(f"{self.label} takes a file in base64.") from None
        self.take_bytes(content)
