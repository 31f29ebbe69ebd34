"""The commands: what serial, AT, the Web UI and MCP can ask for, and who may."""

import asyncio
from typing import TYPE_CHECKING, Awaitable, Callable

from system.errors import Failure
from tools_registry.request import Request

if TYPE_CHECKING:
    from agent.caller import Caller
    from system.shapes import JsonIn, JsonOut


class Command:
    """One thing that a caller of at least `role` may ask for. `run` raises Failure to refuse.

    A transport goes on reading while one that `is_slow` runs. One that `is_passive` only looks,
    so it does not light the HOST pill. On serial, a reply without a `type` gets the name, and `ok`.
    """

    def __init__(
        self,
        name: str,
        role: str,
        run: Callable[[Request], Awaitable[JsonOut]],
        is_slow: bool = False,
        is_passive: bool = False,
    ) -> None:
        self.name = name
        self.role = role
        self.run = run
        self.is_slow = is_slow
        self.is_passive = is_passive


class Commands:
    """Every command, by name. `call` is the only way to run one."""

    def __init__(self) -> None:
        self._commands: dict[str, Command] = {}
        self._loaders: list[Callable[[], list[Command]]] = []

    def add(self, commands: list[Command]) -> None:
        for command in commands:
            if command.name in self._commands:
                raise ValueError("two commands are named " + command.name)
            self._commands[command.name] = command

    def add_later(self, load: Callable[[], list[Command]]) -> None:
        """For commands that are rarely used: `load` imports them when one is first looked for."""
        self._loaders.append(load)

    async def find(self, name: str) -> Command:
        while name not in self._commands and self._loaders:
            self.add(self._loaders.pop(0)())
            await asyncio.sleep_ms(0)
        if name not in self._commands:
            raise Failure("unknown_type", f"The types are: {', '.join(sorted(self._commands))}.")
        return self._commands[name]

    async def call(self, caller: Caller, name: str, fields: JsonIn) -> JsonOut:
        command, request = await self.find(name), Request(caller, fields)
        request.require(command.role, name)
        return await command.run(request)
