"""claw.state: a few values that an app keeps between runs."""

import asyncio
from typing import TYPE_CHECKING, Any

from apps.runtime import checks, records
from system import files, jsontext, log
from system.errors import explain

if TYPE_CHECKING:
    from apps.runtime.run import Run

FORMAT = 1
MAX_BYTES = 4096
MAX_KEY_BYTES = 64
SAVE_EVERY_MS = 5000  # An app that sets a value in a loop must not wear out the flash.


class State:
    """A change is stored at once, unless one was just stored. None is lost to a kill."""

    CALLS = ("get", "set", "delete", "keys")

    def __init__(self, run: "Run") -> None:
        self._path = records.state_path(run.name) if run.is_stored else None
        stored = files.load_or_set_aside(self._path, FORMAT) if self._path else None
        self._scratch = run.scratch_state
        self._values: dict[str, Any] = (self._scratch or stored or {}).get("values", {})
        self._is_saved = True
        self._saver: asyncio.Task[None] | None = None

    def get(self, key: Any, default: Any = None) -> Any:
        return self._values.get(_key(key), default)

    def set(self, key: Any, value: Any) -> None:
        values = self._values | {_key(key): value}
        if len(jsontext.dumps(values).encode()) > MAX_BYTES:
            raise ValueError(f"the state holds at most {MAX_BYTES} bytes")
        self._change_to(values)

    def delete(self, key: Any) -> None:
        key = _key(key)
        self._change_to({other: value for other, value in self._values.items() if other != key})

    def keys(self) -> list[str]:
        return sorted(self._values)

    def close(self) -> None:
        if self._saver:
            self._saver.cancel()
        self._save_quietly()

    def _change_to(self, values: dict[str, Any]) -> None:
        is_same = jsontext.dumps(values) == jsontext.dumps(self._values)
        if self._scratch is not None:
            self._scratch["values"] = values
        elif self._path and not is_same:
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

    def _save(self, values: dict[str, Any]) -> None:
        files.make_folders(records.FOLDER)
        files.save_record(str(self._path), FORMAT, {"values": values})
        self._is_saved = True


def _key(key: Any) -> str:
    return checks.text(key, "key", MAX_KEY_BYTES)
