"""The serial transport: each JSON line names a command, and gets one reply."""

import asyncio
import sys
from typing import TYPE_CHECKING, Awaitable, Callable

from agent.caller import ON_CABLE
from channels.serial.lock import LinkLock
from channels.serial.reader import MAX_LINE_BYTES, LineReader
from system import files, jsontext
from system.errors import Failure, explain

if TYPE_CHECKING:
    from system.shapes import JsonIn, JsonOut
    from tools_registry.commands import Command, Commands

MAX_SLOW_REQUESTS = 4


class SerialLine:
    """Answers requests in order, except that later ones do not wait for a slow one."""

    def __init__(self, commands: Commands) -> None:
        self.on_drive: Callable[[], None] = lambda: None  # A host did more than look.
        self.take_at_command: Callable[[bytes], Awaitable[None]] | None = None
        self.lock = LinkLock()
        self._commands = commands
        self._slow_running = 0

    def send(self, message: JsonOut) -> None:
        """A message that is no reply. A locked link carries none."""
        if not self.lock.is_locked:
            _write(message)

    async def run(self) -> None:
        reader = LineReader()
        while True:
            line = await reader.read()
            if line is None:
                limit = f"A line holds at most {MAX_LINE_BYTES} bytes."
                self._refuse({}, Failure("line_too_long", limit))
            elif line := files.without_bom(line).strip():
                await self._take(line)

    async def _take(self, line: bytes) -> None:
        if self.take_at_command and line[:2].upper() == b"AT":
            await self.take_at_command(line)
            return
        fields: JsonIn = {}
        try:
            fields = _parse(line)
            self.lock.admit(fields["type"])
            command = await self._commands.find(fields["type"])
            if command.is_slow and self._slow_running == MAX_SLOW_REQUESTS:
                raise Failure("busy", "Wait for the reply to an earlier request.")
        except Exception as error:
            self._refuse(fields, explain(error, "reading a line"))
            return
        self._slow_running += command.is_slow
        if command.is_slow:
            asyncio.create_task(self._answer(command, fields))
        else:
            await self._answer(command, fields)

    async def _answer(self, command: Command, fields: JsonIn) -> None:
        try:
            if not command.is_passive:
                self.on_drive()
            reply = await self._commands.call(ON_CABLE, command.name, fields)
            self._reply(
                fields, reply if "type" in reply else dict(reply, type=command.name, ok=True)
            )
        except Exception as error:
            self._refuse(fields, explain(error, command.name))
        finally:
            self._slow_running -= command.is_slow

    def _refuse(self, fields: JsonIn, failure: Failure) -> None:
        reply = {"type": "error", "ok": False, "err": failure.code, "detail": failure.message}
        self._reply(fields, reply)

    def _reply(self, fields: JsonIn, reply: JsonOut) -> None:
        seq = fields.get("seq")
        _write(dict(reply, seq=seq) if isinstance(seq, (int, str)) else reply)


def _write(message: JsonOut) -> None:
    # One write, so that a log line from another thread cannot land inside it.
    sys.stdout.buffer.write((jsontext.dumps(message) + "\n").encode())


def _parse(line: bytes) -> JsonIn:
    try:
        fields = jsontext.loads(line)
    except ValueError as error:
        raise Failure("bad_json", f"The line was not read: {error}.")
    if not isinstance(fields, dict) or not isinstance(fields.get("type"), str):
        raise Failure("bad_request", 'A message is a JSON object with a "type".')
    return fields
