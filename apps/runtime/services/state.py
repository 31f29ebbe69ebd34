"""claw.state: the values that an app or a script keeps between runs."""

import asyncio
import json
from typing import TYPE_CHECKING, Iterator

from apps.runtime import checks
from apps.runtime.state_file import StateFile, size
from apps.runtime.writing import as_json
from system import log
from system.errors import explain
from system.ordering import ascending

if TYPE_CHECKING:
    from apps.runtime.run import Run

MAX_BYTES = 64 * 1024
MAX_KEYS = 1000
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
                self._values.all = (
                    scratch["values"] if "values" in scratch else StateFile(name).load()
                )
        self._values.users += 1

    def get(self, key: object, default: object = None) -> object:
        stored = self._values.all.get(_key(key))
        return default if stored is None else json.loads(stored)

    def set(self, key: object, value: object) -> None:
        values = self._values.all | {_key(key): as_json(value)}
        if size(values) > MAX_BYTES or len(values) > MAX_KEYS:
            raise ValueError(f"the state holds at most {MAX_BYTES} bytes, under {MAX_KEYS} keys")
        self._change_to(values)

    def delete(self, key: object) -> None:
        key = _key(key)
        self._change_to({other: value for other, value in self._values.all.items() if other != key})

    def keys(self) -> list[str]:
        return ascending(self._values.all)

    def close(self) -> None:
        self._values.users -= 1
        if not self._values.users and _in_use.get(self._run.state_name) is self._values:
            _in_use.pop(self._run.state_name).close()

    def _change_to(self, values: dict[str, bytes]) -> None:
        self._values.change_to(values)
        self._run.has_lost_state = not self._run.state_name
        if self._run.scratch_state is not None:
            self._run.scratch_state["values"] = values


class _Values:
    """Values as JSON. A change is stored at once, unless one just was. A kill loses none."""

    def __init__(self, file: StateFile | None) -> None:
        self.all = file.load() if file else {}
        self.users = 0
        self._file = file
        self._is_saved = True
        self._steps: Iterator[None] = iter(())  # What is left of the save in hand.
        self._saver: asyncio.Task[None] | None = None

    def change_to(self, values: dict[str, bytes]) -> None:
        if self._file and values != self.all:
            if self._saver:
                self._is_saved = False
            else:
                try:
                    self._begin(values)
                except OSError as error:
                    raise OSError(explain(error).message)
                self._saver = asyncio.create_task(self._keep_saving())
        self.all = values

    def close(self) -> None:
        if self._saver:
            self._saver.cancel()
        try:
            list(self._steps)
            if self._file and (not self._is_saved or self._file.is_untidy):
                list(self._file.save(self.all, is_last=True) or ())
        except OSError as error:
            _report(error)

    def _begin(self, values: dict[str, bytes]) -> None:
        """The first step is all of a small save, and finds out if a large one has room."""
        steps = self._file.save(values) if self._file else None
        if steps:
            self._steps = steps
            for _ in steps:
                break
        self._is_saved = steps is not None

    async def _keep_saving(self) -> None:
        try:
            while True:
                for _ in self._steps:
                    await asyncio.sleep_ms(0)
                await asyncio.sleep_ms(SAVE_EVERY_MS)
                if self._is_saved:
                    break
                self._begin(self.all)
        except OSError as error:
            self._is_saved = False  # The next change tries at once, and the app is told.
            _report(error)
        self._saver = None


def _report(error: OSError) -> None:
    log.warning("an app's state was not stored: " + explain(error).message)


def _key(key: object) -> str:
    return checks.text(key, "key", MAX_KEY_BYTES)
