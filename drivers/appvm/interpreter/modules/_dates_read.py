"""Reads dates and times from text, for `datetime`. Each function gives the keywords of one."""

import time

from _calendar import civil, ordinal, timedelta, timezone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NUMBERS = {
    "Y": ("year", 4),
    "y": ("year", 2),
    "m": ("month", 2),
    "d": ("day", 2),
    "j": ("day", 3),
    "H": ("hour", 2),
    "I": ("hour", 2),
    "M": ("minute", 2),
    "S": ("second", 2),
    "f": ("microsecond", 6),
}


def from_iso(text: str, has_date: bool) -> dict[str, Any]:
    day = ("%Y-%m-%d" if text[4:5] == "-" else "%Y%m%d") if has_date else ""
    start = len(day) + 2 if day else 0  # The year takes four places.
    clock = text[start + 1 :] if day else text
    plain = clock.replace("Z", "+").replace("-", "+").partition("+")[0]
    format = ":".join(("%H", "%M", "%S")[: plain.count(":") + 1]) + ".%f" * ("." in plain)
    format = text[start : start + 1] * has_date + format + "%z" * (plain != clock) if clock else ""
    fields = from_format(text, day + format)
    return (
        fields
        if day
        else {name: fields[name] for name in fields if name not in ("year", "month", "day")}
    )


def from_format(text: str, format: str) -> dict[str, Any]:
    fields: dict[str, Any] = {"year": 1900, "month": 1, "day": 1}
    rest, left = text, format.replace("%F", "%Y-%m-%d").replace("%T", "%H:%M:%S")
    is_late = False
    try:
        while left:
            code, left = (left[:2], left[2:]) if left[0] == "%" else (left[0], left[1:])
            if code[1:] in _NUMBERS:
                rest = _number(code[1], rest, fields)
            elif code == "%z":
                fields["tzinfo"], rest = _zone(rest)
            elif code == "%p":
                is_late, rest = bool(["AM", "PM"].index(rest[:2].upper())), rest[2:]
            elif code in ("%a", "%A", "%b", "%B"):
                rest = _name(code[1], rest, fields)
            elif rest[:1] == code[-1]:
                rest = rest.lstrip() if code == " " else rest[1:]
            else:
                raise ValueError
        if rest:
            raise ValueError
    except ValueError:
        raise ValueError(f"time data {text!r} does not match format {format!r}")
    if "%I" in format:
        fields["hour"] = fields["hour"] % 12 + 12 * is_late
    if "%j" in format:
        fields.update(
            zip(("year", "month", "day"), civil(ordinal(fields["year"], 1, fields["day"])))
        )
    return fields


def _number(code: str, text: str, fields: dict[str, Any]) -> str:
    name, most = _NUMBERS[code]
    count = len(text) - len(text.lstrip("0123456789"))
    digits = text[: min(count, most)]
    value = int(digits)
    if code == "f":
        value, digits = value * 10 ** (most - len(digits)), text[:count]
    fields[name] = value + (2000 if value < 69 else 1900) if code == "y" else value
    return text[len(digits) :]


def _name(code: str, text: str, fields: dict[str, Any]) -> str:
    names = time.MONTHS if code in "bB" else time.DAYS  # type: ignore[attr-defined]
    for number, name in enumerate(names.lower().split(), 1):
        name = name[:3] if code.islower() else name
        if text.lower().startswith(name):
            if code in "bB":
                fields["month"] = number
            return text[len(name) :]
    raise ValueError


def _zone(text: str) -> tuple[timezone, str]:
    if text[:1] == "Z":
        return timezone.utc, text[1:]
    end = 6 if text[3:4] == ":" else 5
    minutes = int(text[1:3]) * 60 + int(text[3:end].lstrip(":") or "0")
    return timezone(timedelta(minutes=(1, -1)["+-".index(text[0])] * minutes)), text[end:]
