"""A desktop agent's tool calls, which pass the hooks and the approvals as a model's do."""

import asyncio
from typing import TYPE_CHECKING

from agent.caller import CLIENT, Caller
from agent.turn import Turn
from firmware.features.mcp_server.protocol import RpcError
from system import jsontext, text
from system.mcp_wire import INVALID_PARAMS

if TYPE_CHECKING:
    from channels.chats import Chats
    from channels.lan.routes import HttpRequest
    from channels.link import Link
    from channels.people import Person
    from memory.conversations import Conversations
    from system.shapes import JsonIn, JsonOut
    from tools_registry.registry import Registry

MAX_AT_ONCE = 2  # Each holds one of the server's connections while it waits for a person.
_WATCH_MS = 100


class ClientCalls:
    """The calls that are running, by their client and their JSON-RPC id."""

    def __init__(
        self, link: Link, registry: Registry, conversations: Conversations, chats: Chats
    ) -> None:
        self._link = link
        self._registry = registry
        self._conversations = conversations
        self._chats = chats
        self._running: dict[tuple[int, object], asyncio.Task[tuple[bool, str]]] = {}

    def specs(self) -> list[JsonOut]:
        return [
            {"name": s["name"], "description": s["description"], "inputSchema": s["parameters"]}
            for s in self._registry.specs()
        ]

    def cancel(self, person: Person, id: object) -> None:
        if isinstance(id, (int, str)) and (person.id, id) in self._running:
            self._running[person.id, id].cancel()

    async def run(self, request: HttpRequest, id: object, params: JsonIn) -> JsonIn:
        """The result. A `photo` in it is for the caller to stream."""
        name, key = params.get("name"), (request.g.person.id, id)
        if not any(spec["name"] == name for spec in self._registry.specs()):
            raise RpcError(INVALID_PARAMS, "Unknown tool: " + text.one_line(str(name), 64), 200)
        if len(self._running) >= MAX_AT_ONCE or key in self._running:
            return _result(False, "busy: wait for an earlier call to end, then call again.")
        arguments = jsontext.dumps(params.get("arguments") or {})
        turn = self._turn(request.g.person)
        call = self._registry.call_in_turn(turn, str(name), arguments)
        task = self._running[key] = asyncio.create_task(call)
        watch = asyncio.create_task(self._cancel_if_abandoned(task, request))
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
        conversation = self._conversations.get(self._chats.open(f"mcp:{person.id}"))
        title = "MCP: " + person.name
        if conversation.title != title:
            conversation.update(title=title)
            notice = f"{person.name} uses this device's tools. Its requests for approval show here."
            conversation.append({"role": "notice", "outcome": "cancelled", "content": notice})
        caller = Caller(CLIENT, "mcp", person_id=person.id)
        return Turn(0, "", conversation, self._link.events, caller)

    async def _cancel_if_abandoned(
        self, task: asyncio.Task[tuple[bool, str]], request: HttpRequest
    ) -> None:
        while not request.stream.has_left() and request.g.person in self._link.people.all:
            await asyncio.sleep_ms(_WATCH_MS)
        task.cancel()


def _result(is_ok: bool, content: str) -> JsonIn:
    result = {"content": [{"type": "text", "text": content}], "isError": not is_ok}
    try:
        return result | {"structuredContent": jsontext.loads(content)} if is_ok else result
    except ValueError:  # It was too long, and was cut.
        return result
