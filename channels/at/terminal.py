"""The AT transport: each line becomes calls of commands, and their replies framed lines."""

import asyncio
import sys
from typing import TYPE_CHECKING, Awaitable, Callable

from agent.caller import CABLE, ON_CABLE, Caller
from channels.at import inventory, provisioning
from channels.at.chat import ORIGIN, AtChat, session
from system.errors import explain
from system.text import strict_utf8
from tools_registry.tool import ToolError

if TYPE_CHECKING:
    from channels.at.arguments import CallCommand
    from channels.serial.line import SerialLine
    from system.events import Events
    from system.shapes import JsonIn
    from tools_registry.commands import Commands

MAX_WAITING = 4
_PREFIX = "AT+CLAW"
_WAITING_COMMANDS = ("ask", "ask_buf", "cap")  # The line goes on being read during these.
_ERROR_NUMBERS = {"bad_request": 1, "bad_value": 1, "busy": 3, "chat_busy": 3, "unknown": 99}
_FAILED = 2
_TOOLS_IN_PLACE_OF = {  # By the first word of a command of Ameba-Claw's.
    "lua": "script_run, which runs Python",
    "skill": "skill_activate",
    "sys": "get_status",
    "board": "get_status",
}


class Terminal:
    """Runs AT commands. Each takes the way to call a command and its text, and gives lines."""

    def __init__(self, commands: Commands, events: Events, line: SerialLine) -> None:
        self._commands = commands
        self._line = line
        self._waiting = 0
        chat = AtChat(events, say)
        self._handlers: dict[str, Callable[[CallCommand, str], Awaitable[list[str]]]] = {
            "ask": chat.ask,
            "ask_buf": chat.ask_buffered,
            "allow": lambda call, rest: chat.answer(call, allow=True),
            "deny": lambda call, rest: chat.answer(call, allow=False),
            "stop": chat.stop,
            "session": session,
            "cfg": provisioning.configure,
            "wifi": provisioning.wifi,
            "im": provisioning.channels,
            "cap": inventory.call_tool,
            "tools": inventory.offered_tools,
            "memory": inventory.memory,
            "fs": inventory.file_system,
            "unlock": _unlock,
        }

    async def take(self, line: bytes) -> None:
        try:
            command = line.decode()
        except UnicodeError:
            _refuse("bad_request", "The line is not UTF-8.")
            return
        head, _, tail = command.partition("=")
        name, _, rest = tail.partition(",")
        name = name.strip().lower()
        if command.upper() == "AT":
            _write("OK")
        elif head.strip().upper() != _PREFIX or name not in self._handlers:
            _refuse("unknown", self._hint(name))
        elif name not in _WAITING_COMMANDS:
            await self._run(name, rest)
        elif self._waiting == MAX_WAITING:
            _refuse("busy", "Wait for the answer to an earlier command.")
        else:
            self._waiting += 1
            asyncio.create_task(self._run_aside(name, rest))
            await asyncio.sleep_ms(0)  # One that need not wait after all keeps its place in order.

    def _hint(self, name: str) -> str:
        if tool := _TOOLS_IN_PLACE_OF.get(name.partition("_")[0]):
            return f"There is no such command here. Use {_PREFIX}=cap,{tool}."
        names = ", ".join(sorted(self._handlers))
        return f"Use {_PREFIX}= and one of: {names}. cap lists the tools, hardware included."

    async def _run_aside(self, name: str, rest: str) -> None:
        try:
            await self._run(name, rest)
        finally:
            self._waiting -= 1

    async def _run(self, name: str, rest: str) -> None:
        try:
            self._line.lock.admit(name)
            self._line.on_drive()
            for text in await self._handlers[name](self._call, rest):
                say(text)
        except Exception as error:
            failure = explain(error, name)
            is_tools = isinstance(failure, ToolError)
            _refuse(*(("failed", failure.coded) if is_tools else (failure.code, failure.message)))
        else:
            _write("OK")

    async def _call(self, command: str, **fields: object) -> JsonIn:
        # The audit log names the cable by whose consent a tool ran; a turn names its channel.
        caller = ON_CABLE if command == "tool_call" else Caller(CABLE, ORIGIN)
        return dict(await self._commands.call(caller, command, fields))


async def _unlock(call: CallCommand, rest: str) -> list[str]:
    await call("unlock", pin=rest.strip())
    return []


def say(text: str, prefix: str = "+CLAW:") -> None:
    """Each line is framed, so that no text can pass for OK or for a JSON message."""
    for line in text.replace("\r\n", "\n").split("\n"):
        if line and min(line) < " ":
            line = "".join([" " if character < " " else character for character in line])
        _write(prefix + line)


def _refuse(code: str, detail: str) -> None:
    say("No request for approval is waiting." if code == "no_such_approval" else detail)
    _write(f"ERROR:{_ERROR_NUMBERS.get(code, _FAILED)}")


def _write(line: str) -> None:
    sys.stdout.buffer.write(strict_utf8("\r\n" + line + "\r\n"))
