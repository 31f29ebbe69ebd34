"""Runs a desktop agent's tool calls as it would a model's: through the hooks and the approvals."""

import asyncio
from typing import TYPE_CHECKING, Any

from agent.caller import CLIENT, Caller
from agent.turn import Turn
from firmware.features.mcp_server.protocol import RpcError
from system import jsontext, text
from system.mcp_wire import INVALID_PARAMS

if TYPE_CHECKING:
    from channels.lan.client import Client
    from channels.people import Person

MAX_AT_ONCE = 2  # Each holds one of the server's connections while it waits for a person.
_WATCH_MS = 100


class Calls:
    def __init__(self, parts: Any) -> None:
        self._parts = parts
        self._running: dict[tuple[int, Any], asyncio.Task[tuple[bool, str]]] = {}

    def specs(self) -> list[dict[str, Any]]:
        return [
            {"name": s["name"], "description": s["description"], "inputSchema": s["parameters"]}
            for s in self._parts.registry.specs()
        ]

    def cancel(self, person: Person, id: Any) -> None:
        if isinstance(id, (int, str)) and (person.id, id) in self._running:
            self._running[person.id, id].cancel()

    async def run(
        self, person: Person, id: Any, params: dict[str, Any], client: Client
    ) -> dict[str, Any]:
        """The result. A `photo` in it is for the caller to stream."""
        name, key = params.get("name"), (person.id, id)
        if not any(spec["name"] == name for spec in self._parts.registry.specs()):
            raise RpcError(INVALID_PARAMS, "Unknown tool: " + text.one_line(str(name), 64), 200)
        if len(self._running) >= MAX_AT_ONCE or key in self._running:
            return _result(False, "busy: wait for an earlier call to end, then call again.")
        arguments = jsontext.dumps(params.get("arguments") or {})
        turn = self._turn(person)
        call = self._parts.registry.call_in_turn(turn, name, arguments)
        task = self._running[key] = asyncio.create_task(call)
        watch = asyncio.create_task(self._cancel_if_abandoned(task, person, client))
        try:
            result = _result(*await task)
            if turn.handover:
                where = f"{turn.handover} It is in Chat, under “{turn.conversation.title}”."
                result["content"].append({"type": "text", "text": where})
            return result | {"photo": turn.photos[0]} if turn.photos else result
        except asyncio.CancelledError:
            return _result(False, "cancelled: the call was stopped.")
        finally:
            watch.cancel()
            del self._running[key]

    def _turn(self, person: Person) -> Turn:
        """Each client has a conversation, which shows its approvals and keeps its grants."""
        parts = self._parts
        conversation = parts.conversations.get(parts.dispatcher.chats.open(f"mcp:{person.id}"))
        title = "MCP: " + person.name
        if conversation.title != title:
            conversation.update(title=title)
            notice = f"{person.name} uses this device's tools. Its requests for approval show here."
            conversation.append({"role": "notice", "outcome": "cancelled", "content": notice})
        return Turn(0, "", conversation, parts.events, Caller(CLIENT, "mcp", person_id=person.id))

    async def _cancel_if_abandoned(
        self, task: asyncio.Task[Any], person: Person, client: Client
    ) -> None:
        while not client.has_left() and person in self._parts.people.all:
            await asyncio.sleep_ms(_WATCH_MS)
        task.cancel()


def _result(is_ok: bool, content: str) -> dict[str, Any]:
    result = {"content": [{"type": "text", "text": content}], "isError": not is_ok}
    try:
        return result | {"structuredContent": jsontext.loads(content)} if is_ok else result
    except ValueError:  # It was too long, and was cut.
        return result
