"""claw.state: a few values that an app or a script keeps between runs."""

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

_in_use: dict[str, "_Values"] = {}  # An open app shares them with its scheduled runs.


class ClawState:
    """One run's view of its values."""

    CALLS = ("get", "set", "delete", "keys")

    def __init__(self, run: Run) -> None:
        self._run = run
        name, scratch = run.state_name, run.scratch_state
        if scratch is None and name:
            self._values = _in_use[name] = _in_use.get(name) or _Values(StateFile(name))
        else:
            self._values = _Values(None)
            if scratch is not None:
                self._values.all = scratch["values"] if scratch else StateFile(name).load()
        self._values.users += 1

    def get(self, key: object, default: object = None) -> object:
        return self._values.all.get(_key(key), default)

    def set(self, key: object, value: object) -> None:
        values = self._values.all | {_key(key): value}
        if len(jsontext.dumps(values).encode()) > MAX_BYTES:
            raise ValueError(f"the state holds at most {MAX_BYTES} bytes")
        self._change_to(values)

    def delete(self, key: object) -> None:
        key = _key(key)
        self._change_to({other: value for other, value in self._values.all.items() if other != key})

    def keys(self) -> list[str]:
        return sorted(self._values.all)

    def close(self) -> None:
        self._values.users -= 1
        if not self._values.users and _in_use.get(self._run.state_name) is self._values:
            _in_use.pop(self._run.state_name).close()

    def _change_to(self, values: dict[str, object]) -> None:
        self._values.change_to(values)
        self._run.has_lost_state = not self._run.state_name
        if self._run.scratch_state is not None:
            self._run.scratch_state["values"] = values


class _Values:
    """A change is stored at once, unless one just was. A kill loses none."""

    def __init__(self, file: StateFile | None) -> None:
        self.all = file.load() if file else {}
        self.users = 0
        self._file = file
        self._is_saved = True
        self._saver: asyncio.Task[None] | None = None

    def change_to(self, values: dict[str, object]) -> None:
        if self._file and jsontext.dumps(values) != jsontext.dumps(self.all):
            if self._saver:
                self._is_saved = False
            else:
                try:
                    self._is_saved = self._file.save(values)
                except OSError as error:
                    raise OSError(explain(error).message)
                self._saver = asyncio.create_task(self._save_later())
        self.all = values

    def close(self) -> None:
        if self._saver:
            self._saver.cancel()
        self._save_quietly(is_last=True)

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
                self._is_saved = self._file.save(self.all, is_last)
        except OSError as error:
            self._saver = None  # The next change tries at once, and the app is told.
            log.warning("an app's state was not stored: " + explain(error).message)


def _key(key: object) -> str:
    return checks.text(key, "key", MAX_KEY_BYTES)
