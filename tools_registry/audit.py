"""The record of who allowed or refused what. The oldest entries give way to the newest."""

import os
from typing import TYPE_CHECKING, Callable

from system import files, journal, jsontext, log, text
from system.pacing import Pacer
from system.stored import SYSTEM

if TYPE_CHECKING:
    from system.clock import Clock
    from system.shapes import JsonIn
    from tools_registry.tool import Action

FORMAT = 1
MAX_FILE_BYTES = 32 * 1024  # There are two files.
MAX_SUMMARY_BYTES = 240
_NEWER = SYSTEM + "/audit.jsonl"
_OLDER = SYSTEM + "/audit.old.jsonl"


class Audit:
    """The audit log."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock

    def record(self, tool: str, action: Action, decision: str, by: str, session_id: int) -> None:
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
        line = jsontext.dumps(entry)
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
