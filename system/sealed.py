"""A stored file that holds secrets, which are encrypted under the device's key.

They leave their places in the record for its member `sealed`. The rest stays plain, so a lost key
costs only the secrets.
"""

import json
from typing import TYPE_CHECKING, Callable

from system import files, jsontext, log
from system.stored import SYSTEM, Stored

if TYPE_CHECKING:
    from system.shapes import JsonIn, JsonOut

FORMAT = 1  # Of the member `sealed`.
UNFINISHED = SYSTEM + "/sealing"  # There while the flash may hold old copies of plain secrets.

# Global, as the file system is.
plain: set[str] = set()  # The paths of the files that were found, or left, unsealed.
lost: set[str] = set()  # The titles of those whose secrets could not be opened.
is_on_trial: Callable[[], bool] = bool  # Whether the firmware before this one may yet come back.


class Sealed(Stored):
    """`secrets` are places in the record, such as "servers/*/token". One that is lost is absent.

    `title` names them, for the owner who must enter them again. `was_plain` marks a file that an
    earlier release reads, which therefore stays as it is while an update is on trial.
    """

    def __init__(
        self, path: str, version: int, secrets: list[str], title: str = "", was_plain: bool = False
    ) -> None:
        super().__init__(path, version, title=title)
        self.secrets = secrets
        self._was_plain = was_plain
        self._found: list[list[str]] = []  # So that an absent feature's secrets stay sealed.

    def load(self) -> JsonIn:
        record = files.load_or_set_aside(self.path, self.version)
        if record is None:
            return {}
        if "sealed" not in record:
            plain.add(self.path)
        elif sealed := record.pop("sealed"):
            try:
                self._open(sealed, record)
            except (ValueError, OSError, KeyError, TypeError):
                log.warning(f"The secrets in {self.path} cannot be opened.")
                lost.add(self.title)
        return record

    def save(self, record: JsonOut) -> None:
        may_return = self._was_plain and is_on_trial()
        if may_return and (self.path in plain or not files.exists(self.path)):
            super().save(record)
            plain.add(self.path)
            return
        rest: JsonIn = json.loads(jsontext.dumps(record))
        taken: list[tuple[list[str], object]] = []
        for place in [each.split("/") for each in self.secrets] + self._found:
            _take(rest, place, [], taken)
        rest["sealed"] = self._seal(taken) if taken else {}
        if self.path in plain:
            open(UNFINISHED, "ab").close()
        super().save(rest)
        plain.discard(self.path)

    def _seal(self, taken: list[tuple[list[str], object]]) -> JsonOut:
        from system import device_key

        box = device_key.seal(jsontext.dumps(taken).encode(), self.path)
        return {"version": FORMAT, "box": box}

    def _open(self, sealed: JsonIn, record: JsonIn) -> None:
        from system import device_key

        if sealed["version"] != FORMAT:
            raise ValueError
        taken = json.loads(device_key.unseal(sealed["box"], self.path))
        self._found = [place for place, _ in taken]
        for place, value in taken:
            holder = record
            for name in place[:-1]:
                holder = holder.get(name, {})
            holder.setdefault(place[-1], value)  # A plain one is newer: an old firmware wrote it.


def _take(
    holder: JsonIn, place: list[str], at: list[str], taken: list[tuple[list[str], object]]
) -> None:
    """Moves what is at `place` to `taken`. An empty value is no secret."""
    for name in list(holder) if place[0] == "*" else place[:1]:
        value = holder.get(name)
        if value and len(place) == 1:
            taken.append((at + [name], holder.pop(name)))
        elif value and isinstance(value, dict):
            _take(value, place[1:], at + [name], taken)
