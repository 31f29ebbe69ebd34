"""The commands on a chat that is named by its address, such as "at:bench"."""

from typing import TYPE_CHECKING

from agent.caller import CABLE, OWNER, Caller
from agent.turn import Turn
from system import jsontext, text
from system.errors import Failure
from tools_registry.approvals import grant_for
from tools_registry.commands import Command

if TYPE_CHECKING:
    from channels.chats import Chats
    from memory.conversation import Conversation
    from memory.conversations import Conversations
    from system.events import Events
    from system.shapes import JsonOut
    from tools_registry.registry import Registry
    from tools_registry.request import Request

MAX_TITLE_BYTES = 80


def named_chat_commands(
    chats: Chats, conversations: Conversations, registry: Registry, events: Events
) -> list[Command]:
    def opened(request: Request) -> Conversation:
        address, afresh = request.text("chat"), request.flag("afresh", False)
        return conversations.get(chats.open(address, chats.sender(address) or "", afresh))

    async def listed(request: Request) -> JsonOut:
        every = await conversations.all_summaries()
        return {"sessions": [dict(each, chat=chats.address_of(each["id"])) for each in every]}

    async def open_chat(request: Request) -> JsonOut:
        conversation = opened(request)
        if request.has("title"):
            conversation.update(title=text.one_line(request.text("title"), MAX_TITLE_BYTES))
        return {"id": conversation.id}

    async def tools(request: Request) -> JsonOut:
        """Those that the chat's model is offered or, without a chat, all that are switched on."""
        caller = request.caller
        specs = (
            registry.offered(opened(request), caller) if request.has("chat") else registry.specs()
        )
        return {"tools": [(spec["name"], spec["description"]) for spec in specs]}

    async def call_tool(request: Request) -> JsonOut:
        """As a turn, so that skills and tool groups land in that chat. The cable grants it."""
        name, arguments = request.text("name"), request.fields.get("args", {})
        grants = [grant_for(name, registry.assess(name, arguments))]
        turn = Turn(0, "", opened(request), events, Caller(OWNER, request.caller.origin, grants))
        try:
            is_ok, content = await registry.call_in_turn(turn, name, jsontext.dumps(arguments))
        finally:
            turn.finish("done", "")  # Work that it began in the background waits for this.
        if not is_ok:
            raise Failure("failed", content)
        return {"text": content}

    return [
        Command("chat_list", CABLE, listed, is_passive=True),
        Command("chat_open", CABLE, open_chat),
        Command("chat_tools", CABLE, tools),
        Command("chat_tool_call", CABLE, call_tool, is_slow=True),
    ]
