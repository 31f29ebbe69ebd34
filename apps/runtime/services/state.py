"""claw.state: a few values that an app keeps between runs."""

import asyncio
from typing import TYPE_CHECKING

from apps.runtime import checks, records
from system import files, jsontext, log
from system.errors import explain

if TYPE_CHECKING:
    from apps.runtime.run import Run

MAX_BYTES = 4096
MAX_KEY_BYTES = 64
SAVE_EVERY_MS = 5000  # An app that sets a value in a loop must not wear out the flash.


class ClawState:
    """An app's values. A change is stored at once, unless one just was; a kill loses none."""

    CALLS = ("get", "set", "delete", "keys")

    def __init__(self, run: Run) -> None:
        self._file = records.state_file(run.name) if run.is_stored else None
        stored = self._file.load() if self._file else None
        self._scratch = run.scratch_state
        self._values: dict[str, object] = (self._scratch or stored or {}).get("values", {})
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
        self._save_quietly()

    def _change_to(self, values: dict[str, object]) -> None:
        is_same = jsontext.dumps(values) == jsontext.dumps(self._values)
        if self._scratch is not None:
            self._scratch["values"] = values
        elif self._file and not is_same:
            if self._saver:
                self._is_saved = False
            else:
                try:
                    self._save(values)
                except OSError as error:
                    raise OSError(explain(error).message)
                self._saver = asyncio.create_task(self._save_later())
        self._values = values

    async def _save_later(self) -> None:
        while True:
            await asyncio.sleep_ms(SAVE_EVERY_MS)
            if self._is_saved:
                break
            self._save_quietly()
        self._saver = None

    def _save_quietly(self) -> None:
        try:
            if not self._is_saved:
                self._save(self._values)
        except OSError as error:
            log.warning("an app's state was not stored: " + explain(error).message)

    def _save(self, values: dict[str, object]) -> None:
        if self._file:
            files.make_folders(records.FOLDER)
            self._file.save({"values": values})
        self._is_saved = True


def _key(key: object) -> str:
    return checks.text(key, "key", MAX_KEY_BYTES)
