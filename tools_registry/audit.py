"""The record of who allowed or refused what. The oldest entries give way to the newest."""

import binascii
import os
from typing import TYPE_CHECKING, Callable

from system import files, journal, jsontext, log, text
from system.pacing import Pacer
from system.stored import SYSTEM
from tools_registry.tool import DESTRUCTIVE, SENSITIVE

if TYPE_CHECKING:
    from system.clock import Clock
    from system.shapes import JsonIn
    from tools_registry.tool import Action

FORMAT = 1
MAX_FILE_BYTES = 32 * 1024  # There are two files.
MAX_SUMMARY_BYTES = 240
REPEAT_AFTER_S = 3600
MAX_ROUTINES = 64
_NEWER = SYSTEM + "/audit.jsonl"
_OLDER = SYSTEM + "/audit.old.jsonl"


class Audit:
    """The audit log."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        # By routine: what it last recorded, the uptime then, and the repeats since.
        self._routines: dict[str, tuple[int, int, int]] = {}

    def record_routine(
        self, routine: str, tool: str, action: Action, decision: str, by: str, session_id: int
    ) -> None:
        """For unattended calls, which would push all else out: a repeat is counted for an hour.

        Each different read is recorded, and each act on the world that is not like the last.
        """
        said, now_s = binascii.crc32(action.summary.encode()) >> 2, self._clock.uptime_s()
        if action.risk == SENSITIVE:
            routine += f" {said}"
        last, since_s, repeats = self._routines.pop(routine, (0, -REPEAT_AFTER_S, 0))
        is_alike = said == last or action.risk != DESTRUCTIVE
        if is_alike and now_s - since_s < REPEAT_AFTER_S:
            self._routines[routine] = last, since_s, repeats + 1
            return
        if len(self._routines) == MAX_ROUTINES:
            del self._routines[min(self._routines, key=lambda each: self._routines[each][1])]
        self._routines[routine] = said, now_s, 0
        self.record(tool, action, decision, by, session_id, repeats)

    def record(
        self, tool: str, action: Action, decision: str, by: str, session_id: int, repeats: int = 0
    ) -> None:
        """`repeats` counts the calls like the entry before, of which there is no record."""
        entry = {
            "version": FORMAT,
            "time": self._clock.iso() if self._clock.is_set else None,
            "tool": tool,
            "risk": action.risk,
            "summary": text.clip(action.summary, MAX_SUMMARY_BYTES),
            "decision": decision,
            "by": by,
            "session_id": session_id,
        }
        line = jsontext.dumps(entry | {"repeats": repeats} if repeats else entry)
        try:
            if (files.size(_NEWER) or 0) >= MAX_FILE_BYTES:
                os.rename(_NEWER, _OLDER)
            journal.append(_NEWER, line)
        except OSError:  # A full flash must not bar the call that would free it.
            log.warning("not stored in the audit log: " + line)

    async def reword(self, change: Callable[[str, str], str]) -> None:
        """Gives each entry the summary that `change` makes of its tool and its summary."""
        changed: dict[bytes, bytes] = {}
        pacer = Pacer()
        for line in _lines(_NEWER) + _lines(_OLDER):
            entry = journal.parse(line) or {}
            old = entry.get("summary", "")
            if old and (new := change(entry["tool"], old)) != old:
                changed[line] = jsontext.dumps(entry | {"summary": new}).encode()
            await pacer.rest()
        for path in (_NEWER, _OLDER):  # Read again, as entries may have come meanwhile.
            lines = _lines(path) if changed else []
            try:
                if any(line in changed for line in lines):
                    files.write_atomic(path, b"\n".join([changed.get(x, x) for x in lines]))
            except OSError as error:  # The next call tries again.
                log.warning(f"the audit log was not reworded: {error}")

    def latest(self, limit: int) -> list[JsonIn]:
        """Newest first."""
        entries = []
        for path in (_NEWER, _OLDER):
            for _, line in journal.backward(path):
                if entry := journal.parse(line):
                    entries.append(entry)
                if len(entries) == limit:
                    return entries
        return entries


def _lines(path: str) -> list[bytes]:
    return list(journal.forward(path))
