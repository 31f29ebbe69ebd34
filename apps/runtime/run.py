"""One run of an app or a script. It owns all that its VM acquires, and ends it all at once."""

import asyncio
from typing import TYPE_CHECKING, Any, Callable, Protocol

from apps.runtime import crashes, mailbox
from apps.runtime.inbox import Inbox
from apps.runtime.output import Output
from apps.runtime.watch import Watch
from system import files, log, text

if TYPE_CHECKING:
    from agent.caller import Caller
    from apps.runtime.own_folder import OwnFolder
    from apps.runtime.records import Crash
    from apps.runtime.view.surface import Surface
    from system.shapes import JsonIn

    class Permissions(Protocol):
        async def require(self, run: "Run", permission: str, once: str) -> None: ...

    class CallServer(Protocol):
        async def answer(self, message: bytes) -> bytes: ...
        async def use(self, name: str) -> Any: ...
        def close(self) -> None: ...


MAX_PLACES = 1000  # Times that a stuck app is asked where it is.


class Run:
    """An app or a script, from its start to its end.

    `state` is "starting", then "ready" once the app waits for events. It ends as "finished",
    "crashed", "stopped" or "timeout".
    """

    def __init__(
        self,
        name: str,
        generation: int,
        revision: str,
        permissions: Permissions,
        on_state: Callable[["Run"], None],
    ) -> None:
        self.name = name
        self.generation = generation
        self.revision = revision
        self.permissions = permissions
        self.is_stored = False  # It is an app, and not a script.
        self.state_name = ""  # Under which claw.state lasts, if it does.
        self.has_lost_state = False  # It changed claw.state, which does not last.
        self.caller: Caller | None = None  # Who started it, if a tool or a job did.
        self.session_id = 0  # And in which conversation.
        # If given, it takes the app's changes to its state, and the flash keeps what it had.
        self.scratch_state: JsonIn | None = None
        self.args: JsonIn = {}
        self.folder: OwnFolder | None = None  # All that it may import and open.
        self.shell = (
            b""  # Its command line, as drivers/appvm/interpreter/modules/_shell.py reads it.
        )
        self.on_output: Callable[[str], object] | None = None
        self.surface: Surface | None = None
        self.state = "starting"
        self.asking: list[str] | None = None  # The permissions that it waits for.
        self.is_idle = False
        self.crash: Crash | None = None
        self.stall: Crash | None = None  # While it does not respond, and if it was stopped so.
        self.on_stall: Callable[[], object] | None = None  # When that begins or ends.
        self.watch = Watch()
        self.result: object = None
        self.log = Output()
        self.inbox = Inbox()
        self._on_state = on_state
        self._changed = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    @property
    def is_live(self) -> bool:
        return self.state in ("starting", "ready")

    @property
    def file_name(self) -> str:
        return self.folder.entry if self.folder else self.name + ".py"

    @property
    def job_id(self) -> int:
        return self.caller.job_id if self.caller else 0

    @property
    def is_shown(self) -> bool:
        return bool(self.surface and self.surface.page)

    def begin(self, messages: mailbox.Mailbox, calls: CallServer, timeout_ms: int | None) -> None:
        self._mailbox, self._calls = messages, calls
        self._tasks.append(asyncio.create_task(self._serve()))
        if timeout_ms is not None:
            self._tasks.append(asyncio.create_task(self._end_after(timeout_ms)))

    def put_on(self, surface: Surface) -> None:
        """Only a run with widgets has anyone to respond to."""
        self.surface = surface
        self._tasks.append(asyncio.create_task(self.watch.run(self._stalled)))

    def stop(self) -> bool:
        """False if it had ended already."""
        return self.end("stopped")

    def end(self, state: str) -> bool:
        if not self.is_live:
            return False
        self.state, self.stall = state, self.stall if state == "stopped" else None
        self._mailbox.slot.kill()
        while self._tasks:
            if (task := self._tasks.pop()) is not asyncio.current_task():
                task.cancel()
        try:
            self._calls.close()
            if self.surface:
                self.surface.close()
        finally:  # A fault on the screen must not cost a slot.
            self.surface = self.asking = self.on_stall = None
            self.inbox = Inbox()
            self._changed.set()
            self._on_state(self)
        return True

    async def wait(self) -> "Run":
        """Until it ends. Cancelling the wait stops it."""
        try:
            await self._until(lambda: False)
        finally:
            self.stop()
        return self

    async def settle(self, timeout_ms: int = 2000) -> bool:
        """Until it has handled every event, waits for a permission, is stuck, or has ended."""
        try:
            await asyncio.wait_for_ms(self._until(self._is_settled), timeout_ms)
        except asyncio.TimeoutError:
            return False
        return True

    async def require(self, permission: str, once: str = "") -> None:
        """Raises Denied unless the person allows it. `once` describes a call to ask about alone."""
        await self.permissions.require(self, permission, once)

    async def use(self, service: str) -> Any:
        """For one service that rests on another. Raises Denied as a call of that would."""
        return await self._calls.use(service)

    def set_asking(self, permissions: list[str] | None) -> None:
        self.asking = permissions
        self._changed.set()

    async def next_event(self) -> tuple[int, tuple[object, ...]]:
        if self.state == "starting":
            self.state = "ready"
            self._on_state(self)
        self.is_idle = True
        self.watch.rest()
        if self.stall:
            self._set_stall(None)
        self._changed.set()
        await asyncio.sleep_ms(0)  # Those who wait see it idle, even if a timer is already due.
        event = await self.inbox.next()
        self.is_idle = False
        self.watch.work()
        return event

    def _is_settled(self) -> bool:
        return bool(self.asking or self.stall) or (
            self.is_idle and (self.inbox.holds > 0 or not self.inbox.events)
        )

    async def _until(self, condition: Callable[[], bool]) -> None:
        while self.is_live and not condition():
            self._changed.clear()
            await self._changed.wait()

    async def _end_after(self, timeout_ms: int) -> None:
        await asyncio.sleep_ms(timeout_ms)
        self.end("timeout")

    async def _serve(self) -> None:
        end_watch = self.folder and files.watch(self.folder.notice)
        try:
            while self.is_live:
                reply = await self._handle(*await self._mailbox.receive())
                if self.is_live:  # Or the slot may be another run's by now.
                    self._mailbox.slot.reply(reply)
        except Exception as error:
            log.exception("the supervisor failed", error)
            self._crashed(f"RuntimeError: the firmware hit a fault ({type(error).__name__})")
        finally:
            if end_watch:
                end_watch()

    async def _handle(self, kind: bytes, body: bytes) -> bytes:
        if kind == mailbox.CALL:
            return await self._calls.answer(body)
        if kind == mailbox.READ:
            if body == b"shell":
                return self.shell
            return self.folder.answer(body) if self.folder else b""
        if kind == mailbox.PRINT:
            printed = text.decode(body)
            self.log.add(printed)
            if self.on_output:
                self.on_output(printed)
        elif kind == mailbox.PLACE:
            self._locate_stall(text.decode(body))
        elif kind == mailbox.FINISHED:
            self.end("finished")
        else:
            self._crashed(text.decode(body[: text.boundary(body, crashes.MAX_REPORT_BYTES)]))
        return b""

    def _crashed(self, report: str) -> None:
        self.crash = crashes.described(self, report)
        self.end("crashed")

    def _stalled(self) -> None:
        self._places_left = MAX_PLACES
        self._mailbox.slot.ask_place()
        self._set_stall(crashes.described(self, crashes.NOT_RESPONDING))

    def _locate_stall(self, frame: str) -> None:
        if self.stall and self._places_left:
            self.stall = crashes.described(self, frame + crashes.NOT_RESPONDING)
            self._places_left -= 1
            if not self.stall["line"]:  # It was in a module of ours.
                self._mailbox.slot.ask_place()

    def _set_stall(self, stall: Crash | None) -> None:
        self.stall = stall
        self._changed.set()
        if self.on_stall:
            self.on_stall()
