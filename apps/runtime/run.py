"""One run of an app or a script. It owns all that its VM acquires, and ends it all at once."""

import asyncio
from typing import TYPE_CHECKING, Callable, Protocol

from apps.runtime import mailbox
from apps.runtime.inbox import Inbox
from apps.runtime.output import Output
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
        def close(self) -> None: ...


MAX_ERROR_BYTES = 400
MAX_TRACEBACK_BYTES = 1000
_FRAME = '  File "'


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

    def stop(self) -> bool:
        """False if it had ended already."""
        return self.end("stopped")

    def end(self, state: str) -> bool:
        if not self.is_live:
            return False
        self.state = state
        self._mailbox.slot.kill()
        while self._tasks:
            if (task := self._tasks.pop()) is not asyncio.current_task():
                task.cancel()
        try:
            self._calls.close()
            if self.surface:
                self.surface.close()
        finally:  # A fault on the screen must not cost a slot.
            self.surface = self.asking = None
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
        """Until it has handled every event, waits for a permission, or has ended."""
        try:
            await asyncio.wait_for_ms(self._until(self._is_settled), timeout_ms)
        except asyncio.TimeoutError:
            return False
        return True

    async def require(self, permission: str, once: str = "") -> None:
        """Raises Denied unless the person allows it. `once` describes a call to ask about alone."""
        await self.permissions.require(self, permission, once)

    def set_asking(self, permissions: list[str] | None) -> None:
        self.asking = permissions
        self._changed.set()

    async def next_event(self) -> tuple[int, tuple[object, ...]]:
        if self.state == "starting":
            self.state = "ready"
            self._on_state(self)
        self.is_idle = True
        self._changed.set()
        await asyncio.sleep_ms(0)  # Those who wait see it idle, even if a timer is already due.
        event = await self.inbox.next()
        self.is_idle = False
        return event

    def _is_settled(self) -> bool:
        return bool(self.asking) or (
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
        elif kind == mailbox.FINISHED:
            self.end("finished")
        else:
            self._crashed(text.decode(body[: text.boundary(body, 4 * MAX_TRACEBACK_BYTES)]))
        return b""

    def _crashed(self, report: str) -> None:
        """`report` is a line for each frame, outermost first, and then the error."""
        lines, frames = report.split("\n"), []
        while len(lines) > 1 and lines[0].startswith(_FRAME):
            frames.append(lines.pop(0))
        own = [frame for frame in frames if self._is_own(_file_of(frame))]
        digits = own[-1].partition('", line ')[2].partition(",")[0] if own else ""
        self.crash = {
            "app": self.name,
            "generation": self.generation,
            "revision": self.revision,
            "error": text.one_line(" ".join(lines), MAX_ERROR_BYTES).rstrip(":"),
            "line": int(digits) if digits.isdigit() else None,
            "traceback": text.clip("\n".join(frame.strip() for frame in own), MAX_TRACEBACK_BYTES),
        }
        if self.folder and own:
            self.crash["file"] = _file_of(own[-1])
        self.end("crashed")

    def _is_own(self, file: str) -> bool:
        return self.folder.has_served(file) if self.folder else file == self.file_name


def _file_of(frame: str) -> str:
    return frame[len(_FRAME) :].partition('", line ')[0]
