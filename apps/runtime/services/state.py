"""claw.state: a few values that an app keeps between runs."""

import asyncio
from typing import TYPE_CHECKING

from apps.runtime import checks
from apps.runtime.state_file import StateFile
from system import jsontext, log
from system.errors import explain

if TYPE_CHECKING:
    from apps.runtime.run import Run

MAX_BYTES = 4096
MAX_KEY_BYTES = 64
SAVE_EVERY_MS = 800  # With the write itself, a change is on flash within a second.


class ClawState:
    """An app's values. A change is stored at once, unless one just was; a kill loses none."""

    CALLS = ("get", "set", "delete", "keys")

    def __init__(self, run: Run) -> None:
        self._file = StateFile(run.name) if run.is_stored else None
        stored = self._file.load() if self._file else {}
        self._scratch = run.scratch_state
        self._values: dict[str, object] = self._scratch["values"] if self._scratch else stored
        self._is_saved = True
        self._saver: asyncio.Task[None] | None = None

    def get(self, key: object, default: object = None) -> object:
        return self._values.get(_key(key), default)

    def set(self, key: object, value: object) -> None:
        values = self._values | {_key(key): value}
        if len(jsontext.dumps(values).encode()) > MAX_BYTES:
            raise ValueError(f"the state holds at most {MAX_BYTES} bytes")
        self._change_to(values)

    def delete(self, key: object) -> None:
        key = _key(key)
        self._change_to({other: value for other, value in self._values.items() if other != key})

    def keys(self) -> list[str]:
        return sorted(self._values)

    def close(self) -> None:
        if self._saver:
            self._saver.cancel()
        self._save_quietly(is_last=True)

    def _change_to(self, values: dict[str, object]) -> None:
        is_same = jsontext.dumps(values) == jsontext.dumps(self._values)
        if self._scratch is not None:
            self._scratch["values"] = values
        elif self._file and not is_same:
            if self._saver:
                self._is_saved = False
            else:
                try:
                    self._is_saved = self._file.save(values)
                except OSError as error:
                    raise OSError(explain(error).message)
                self._saver = asyncio.create_task(self._save_later())
        self._values = values

    async def _save_later(self) -> None:
        while self._saver:
            await asyncio.sleep_ms(SAVE_EVERY_MS)
            if self._is_saved:
                break
            self._save_quietly()
        self._saver = None

    def _save_quietly(self, is_last: bool = False) -> None:
        try:
            if self._file and (not self._is_saved or (is_last and self._file.has_recent)):
                self._is_saved = self._file.save(self._values, is_last)
        except OSError as error:
            self._saver = None  # The next change tries at once, and the app is told.
            log.warning("an app's state was not stored: " + explain(error).message)


def _key(key: object) -> str:
    return checks.text(key, "key", MAX_KEY_BYTES)
