"""The app VMs' supervisor. One app at a time has widgets; scripts take any VM that is free."""

import asyncio
import time
from typing import TYPE_CHECKING, Callable, Iterable

import _appvm

from apps.runtime import app_files, library, records
from apps.runtime.calls import ClawCalls
from apps.runtime.events import APP_ENDED, APP_READY, APP_STARTED
from apps.runtime.mailbox import Mailbox
from apps.runtime.permissions import AppPermissions, ScriptPermissions
from apps.runtime.run import Run
from system import waiting
from system.errors import Failure

if TYPE_CHECKING:
    from apps.runtime.events import RunState
    from apps.runtime.own_folder import OwnFolder
    from apps.runtime.records import Crash
    from apps.runtime.run import Permissions
    from apps.runtime.service import Service
    from system.events import EventKind, Events
    from system.shapes import JsonIn
    from tools_registry.consent import Consent
    from ui.shell import Shell

READY_TIMEOUT_MS = 5000
HEADLESS_TIMEOUT_MS = 30_000
COMPILE_TIMEOUT_MS = 20_000


class Background:
    """Work that holds VMs while no app needs them. A feature that has some puts its own here."""

    def make_room(self) -> None:
        """Gives up a VM, if none is free and that does no harm."""

    def on_vm_freed(self) -> None:
        """May take the VM."""

    def holders(self) -> list[tuple[str, Callable[[], None]]]:
        """For each VM that it holds, the title of the work and the function that stops it."""
        return []


class Supervisor:
    """The owner of the app VMs, which starts and ends each run."""

    def __init__(
        self, events: Events, shell: Shell, consent: Consent, is_service_off: Callable[[str], bool]
    ) -> None:
        self.library = library.Library(events)
        self.services: dict[str, Service] = {}
        self.last: Run | None = None
        self.background = Background()
        self._events = events
        self._shell = shell
        self._consent = consent
        self._is_service_off = is_service_off
        self._free = _appvm.slots()
        self._live: dict[Run, _appvm.Slot] = {}
        self._freed = asyncio.Event()
        self._scheduled: Run | None = None
        self._generation = 0
        self._latest: dict[str, tuple[int, bool]] = {}  # Each app's generation, and if it crashed.

    @property
    def current(self) -> Run | None:
        return self.last if self.last and self.last.is_live else None

    @property
    def free_slots(self) -> int:
        return len(self._free)

    def add_service(self, service: Service) -> None:
        self.services[service.name] = service

    async def start(
        self,
        name: str,
        foreground: bool = False,
        timeout_ms: int = READY_TIMEOUT_MS,
        scratch_state: JsonIn | None = None,
    ) -> Run:
        """Returns when the app is ready, has ended, asks for a permission, or takes too long."""
        await self.library.read_ahead(name)
        if not self.current:
            await self.make_room()
        run = self.launch(name)
        run.scratch_state = scratch_state
        if foreground:
            self._shell.open("app", run.name, run)
        try:
            await run.settle(timeout_ms)
        except asyncio.CancelledError:
            if not foreground:  # Nobody would know of it, or ever stop it.
                run.stop()
            raise
        return run

    def launch(self, name: str) -> Run:
        """Takes the place of the current app. Its widgets are laid out, but not on the screen."""
        from apps.runtime.view.surface import Surface

        run, source = self._prepare(name)
        if self._is_skipped(name, run.revision):
            times = records.CRASHES_TO_SKIP
            raise Failure("skipped", f"{name} crashed {times} times in a row. Edit or unskip it.")
        self.stop()
        self.background.make_room()
        self.last = self._begin(run, source)
        self._latest[name] = (run.generation, False)
        run.put_on(Surface())
        self._announce(APP_STARTED, run)
        return run

    async def make_room(self) -> None:
        """Frees a VM if that does no harm. A scheduled run is short, so it waits for one."""
        self.background.make_room()
        while not self._free and self._scheduled in self._live:
            await self._until_freed()

    async def wait_for_room(self, limit_ms: int) -> bool:
        """For a scheduled run, which has time. False if no VM came free."""
        deadline = time.ticks_add(time.ticks_ms(), limit_ms)
        self.background.make_room()
        while not self._free and (left_ms := time.ticks_diff(deadline, time.ticks_ms())) > 0:
            await self._until_freed(left_ms)
            self.background.make_room()
        return bool(self._free)

    def launch_scheduled(self, name: str, permissions: list[str], script: bytes = b"") -> Run:
        """That app without the screen, even while it is open too. Or else the `script`."""
        if script:
            run = self._new_run(name, script, ScriptPermissions(permissions))
        else:
            run, script = self._prepare(name)
            run.permissions = ScriptPermissions(
                permissions, self._permissions(name, self.library.identity(name))
            )
        self._scheduled = self._begin(run, script, HEADLESS_TIMEOUT_MS)
        return run

    def launch_script(
        self,
        source: bytes,
        name: str = "script",
        args: JsonIn | None = None,
        timeout_ms: int | None = None,
        on_output: Callable[[str], object] | None = None,
        permissions: Iterable[str] = (),
        folder: OwnFolder | None = None,
    ) -> Run:
        vouched = ScriptPermissions(list(permissions))
        run = self._new_run(name[: library.MAX_NAME_CHARS], source, vouched)
        run.args, run.on_output, run.folder = args or {}, on_output, folder
        return self._begin(run, source, timeout_ms)

    async def check_syntax(self, source: bytes) -> tuple[str, int | None] | None:
        """Any error and its line. In a VM, as nested source could overflow the firmware's stack."""
        run = self._new_run("source", source, ScriptPermissions([]))
        await self.make_room()
        await self._begin(run, source, COMPILE_TIMEOUT_MS, is_compile_only=True).wait()
        if run.crash:
            return run.crash["error"], run.crash["line"]
        return None if run.state == "finished" else ("It took too long.", None)

    def stop(self) -> bool:
        """False if no app was running."""
        return bool(self.last and self.last.stop())

    def delete(self, name: str) -> None:
        self.library.require(name)
        for run in [run for run in self._live if run.is_stored and run.name == name]:
            run.stop()
        # First, so that a power cut cannot leave grants for the next app of this name.
        records.Record(name).erase()
        self._latest.pop(name, None)
        self.library.remove(name)

    def last_crash(self, name: str) -> Crash | None:
        self.library.require(name)
        return records.Record(name).load().get("crash")

    def latest_run(self, name: str) -> tuple[int | None, Crash | None]:
        """The generation of the app's latest run since boot, and the crash that it ended in."""
        generation, has_crashed = self._latest.get(name, (None, True))
        crash = self.last_crash(name)
        if self.last and self.last.generation == generation:
            return generation, self.last.crash or self.last.stall  # The flash may not have it.
        return generation, crash if has_crashed else None

    def is_skipped(self, name: str) -> bool:
        crash = self.last_crash(name)
        if not crash or not self._is_skipped(name, crash["revision"]):
            return False
        try:
            return crash["revision"] == self.library.revision_of(name)
        except Failure:  # It has been replaced by a file that is too large.
            return False

    def unskip(self, name: str) -> None:
        if self.is_skipped(name):
            records.Record(name).update(crashes=0)

    def permissions(self, name: str, identity: bytes = b"") -> AppPermissions:
        """A running app's own, so that a change takes effect at its next call."""
        source = identity or self.library.identity(name)
        own = self.current and self.current.name == name and self.current.permissions
        if isinstance(own, AppPermissions) and own.are_for(source):
            return own
        return self._permissions(name, source)

    def _prepare(self, name: str) -> tuple[Run, bytes]:
        source, digests = self.library.read(name), self.library.digests(name)
        identity = app_files.identity(source, digests)
        run = self._new_run(name, identity, self._permissions(name, identity))
        if digests:
            from apps.runtime.own_folder import OwnFolder

            run.folder = OwnFolder(self.library.folder(name), app_files.MAIN, digests)
        run.is_stored, run.state_name = True, name
        library.runnable(source)  # Refuses before the running app is stopped for nothing.
        return run, source

    def _is_skipped(self, name: str, revision: str) -> bool:
        return records.Record(name).crashes_in_a_row(revision) >= records.CRASHES_TO_SKIP

    def _permissions(self, name: str, source: bytes) -> AppPermissions:
        return AppPermissions(name, source, self.services, self._consent, self._shell)

    async def _until_freed(self, limit_ms: int | None = None) -> None:
        self._freed.clear()
        await waiting.wait(self._freed, limit_ms)

    def _new_run(self, name: str, source: bytes, permissions: Permissions) -> Run:
        self._generation += 1
        return Run(name, self._generation, library.revision(source), permissions, self._on_state)

    def _begin(
        self, run: Run, source: bytes, timeout_ms: int | None = None, is_compile_only: bool = False
    ) -> Run:
        if not self._free:
            names = " and ".join(other.name for other in self._live)
            raise Failure("busy", f"both VMs are in use, by {names}. Stop one first.")
        try:
            source = library.runnable(source)
            mailbox = Mailbox(self._free[-1], run.file_name, source, is_compile_only)
        except OSError:
            raise Failure("out_of_memory", "there is no room for a VM. Restart the device.")
        calls = ClawCalls(run, self.services, self._is_service_off, mailbox.begin_burst)
        run.begin(mailbox, calls, timeout_ms)
        self._live[run] = self._free.pop()
        return run

    def _on_state(self, run: Run) -> None:
        if not run.is_live:
            self._free.append(self._live.pop(run))
            self._freed.set()
            self.background.on_vm_freed()
            is_scheduled = run is self._scheduled
            if run.is_stored and (run.crash or not is_scheduled):
                fault = run.crash or run.stall
                self._latest[run.name] = (run.generation, bool(fault))
                # Neither a meter that does not answer nor a slow moment may bar it from the screen.
                counts = not (is_scheduled or run.stall)
                records.Record(run.name).note_end(run.revision, fault, counts)
        if run is self.last:
            self._announce(APP_READY if run.is_live else APP_ENDED, run)

    def _announce(self, kind: EventKind[RunState], run: Run) -> None:
        self._events.emit(
            kind, {"name": run.name, "generation": run.generation, "state": run.state}
        )
