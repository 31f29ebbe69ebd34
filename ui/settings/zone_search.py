"""Finds time zones by a city, a country, a part of their name, or their offset from UTC."""

import re
from typing import Iterator

from zone_rules import TABLE

from system.zones import Zone
from ui import accents

_OFFSET = re.compile(r"^(utc|gmt)?([+-])(\d\d?)(:?(00|30|45)|\.(5|75))?$")
_SEPARATORS = "\n|/_-"


class ZoneSearch:
    """What it finds is a zone's name and the place that matched, the most populous zone first."""

    def __init__(self) -> None:
        self._words = TABLE.lower()  # Each of its words follows a space, at its place in TABLE.
        for separator in _SEPARATORS:
            self._words = self._words.replace(separator.encode(), b" ")

    def find(self, typed: str, now: int) -> Iterator[tuple[str, str] | None]:
        """None stands for a step that found nothing."""
        wanted = "".join([accents.plain(each) for each in typed]).lower().replace("−", "-")
        offset_s = _offset_in(wanted)
        return self._named(wanted) if offset_s is None else _with_offset(offset_s, now)

    def _named(self, wanted: str) -> Iterator[tuple[str, str] | None]:
        for separator in _SEPARATORS:
            wanted = wanted.replace(separator, " ")
        key = (" " + " ".join(wanted.replace(".", "").replace("'", "").split())).encode()
        at = self._words.find(key)
        while 0 <= at < len(TABLE) - 1:
            start, end = TABLE.rfind(b"\n", 0, at + 1) + 1, TABLE.find(b"\n", at + 1)
            fields = TABLE[start:end].decode().split("|")
            name, place = fields[0].split()[0], TABLE[start : at + 1].count(b"|")
            # Etc/GMT+8 is eight hours behind UTC, which nobody who types that expects.
            if not name.startswith("Etc/"):
                yield name, fields[place] if place else "".join(fields[1:2])
            at = self._words.find(key, end)


def _offset_in(text: str) -> int | None:
    match = _OFFSET.match("".join(text.split()))
    if not match:
        return None
    minutes = int(match.group(5) or {"5": 30, "75": 45}.get(match.group(6), 0))
    return (-60 if match.group(2) == "-" else 60) * (60 * int(match.group(3)) + minutes)


def _with_offset(offset_s: int, now: int) -> Iterator[tuple[str, str] | None]:
    offsets: dict[bytes, int] = {}  # By rule, as most zones share theirs.
    start = 1
    while (end := TABLE.find(b"\n", start)) > 0:
        rules, _, places = TABLE[start:end].partition(b"|")
        if not places:
            return  # Old names and Etc/ stand last.
        name, _, rule = rules.partition(b" ")
        if rule not in offsets:
            offsets[rule] = Zone(name.decode()).offset_s(now)
        is_found = offsets[rule] == offset_s
        yield (name.decode(), places.partition(b"|")[0].decode()) if is_found else None
        start = end + 1
