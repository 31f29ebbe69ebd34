"""What is stored of each pin: its name, its state after a restart, and its watch."""

from typing import TYPE_CHECKING, Any, Callable

from boards.tab5.devices.gpio import FREE
from firmware.features.gpio import limits
from firmware.features.gpio.declared import PINS
from system import log, text

if TYPE_CHECKING:
    from system.shapes import JsonIn

RESTARTS = OFF, LOW, HIGH, KEEP = ("off", "low", "high", "keep")
MAX_NAME_CHARS = 24
_NOT_IN_NAMES = "!\"#$%&'()*+,./:;<=>?@[\\]^`{|}~\x7f"


def number_in(spelled: str) -> int | None:
    """Of "53", "G53" or "GPIO 53"."""
    spelled = spelled.lower().replace("_", "").replace(" ", "")
    digits = spelled[4:] if spelled.startswith("gpio") else spelled[spelled.startswith("g") :]
    return int(digits) if text.is_number(digits) and len(digits) < 9 else None


def as_name(given: str) -> str:
    """In the form that is stored, which can begin an event's name."""
    return "_".join(text.lower(given[: 4 * MAX_NAME_CHARS]).replace("-", " ").split())


def is_name(name: str) -> bool:
    is_plain = not any(each < " " or each in _NOT_IN_NAMES for each in name)
    return is_plain and 0 < len(name) <= MAX_NAME_CHARS and number_in(name) is None


def _within(value: object, bounds: tuple[int, int]) -> bool:
    return type(value) is int and bounds[0] <= value <= bounds[1]


_CHECKS: dict[str, Callable[[Any], bool]] = {
    "name": lambda value: isinstance(value, str) and value == as_name(value) and is_name(value),
    "restart": lambda value: value in RESTARTS,
    "pull": lambda value: value in limits.PULLS,
    "debounce_ms": lambda value: _within(value, limits.DEBOUNCE_MS),  # Only of a watched pin.
    "level": lambda value: _within(value, (0, 1)),  # As last reported, or as kept.
    "duty": lambda value: type(value) in (int, float) and 0 <= value <= 100,
    "frequency": lambda value: _within(value, limits.HERTZ),
}


class Records:
    """Each pin's record. A restore may bring any file, so a field that is not sound is dropped."""

    def __init__(self) -> None:
        self._all: dict[int, JsonIn] = {}
        stored = PINS.load()
        for number in FREE:
            fields = stored.get(str(number))
            for key, value in fields.items() if isinstance(fields, dict) else ():
                if key in _CHECKS and _CHECKS[key](value):
                    self._all[number] = self.of(number) | {key: value}
                else:
                    log.warning(f"GPIO{number}'s stored {key[:40]} is not valid, and is ignored")

    def of(self, number: int) -> JsonIn:
        return self._all.get(number, {})

    def named(self, name: str) -> int | None:
        for number in FREE:
            if self.of(number).get("name") == name:
                return number
        return None

    def update(self, number: int, **fields: object) -> None:
        """None removes a field. The flash is written only for a change."""
        merged = self.of(number) | fields
        record = {key: value for key, value in merged.items() if value is not None}
        if record != self.of(number):
            changed = self._all | {number: record}
            PINS.save({str(number): record for number, record in changed.items() if record})
            self._all = changed
