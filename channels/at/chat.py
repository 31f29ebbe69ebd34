"""ask, its approvals, and session. The cable stands for the owner."""

from typing import Any, Callable

from agent.agent import MAX_TEXT_BYTES
from agent.caller import OWNER, Caller
from channels.at import arguments
from system import text
from system.errors import Failure

ORIGIN = "at"


class Chat:
    def __init__(self, parts: Any, say: Callable[[str], None]) -> None:
        self._parts = parts
        self._say = say
        self._buffer = ""
        self._shown_approval = 0
        parts.events.subscribe(self._show_approval)

    async def ask(self, parts: Any, rest: str) -> list[str]:
        request, address = arguments.without_chat(rest)
        if not request.strip():
            raise arguments.usage("ask,<text>[,sid,<id>]")
        turn = await parts.agent.ask(
            request, parts.dispatcher.chats.open(address), Caller(OWNER, ORIGIN)
        )
        if turn.outcome != "done":
            raise Failure(turn.outcome, turn.reply)
        return [turn.reply]

    async def ask_buffered(self, parts: Any, rest: str) -> list[str]:
        if not rest:
            request, self._buffer = self._buffer, ""
            return await self.ask(parts, request)
        buffer = "" if rest == "clear" else self._buffer + rest
        if len(buffer.encode()) > MAX_TEXT_BYTES:
            raise Failure("bad_request", f"A message holds at most {MAX_TEXT_BYTES} bytes.")
        self._buffer = buffer
        return [f"buffered={len(buffer.encode())}"]

    async def allow(self, parts: Any, rest: str) -> list[str]:
        return self._answer("once")

    async def deny(self, parts: Any, rest: str) -> list[str]:
        return self._answer("deny")

    async def stop(self, parts: Any, rest: str) -> list[str]:
        for turn in parts.agent.turns:
            if turn.origin == ORIGIN:
                parts.agent.cancel(turn.session_id)
        return []

    async def session(self, parts: Any, rest: str) -> list[str]:
        chats, conversations = parts.dispatcher.chats, parts.conversations
        given = arguments.split(rest) or ["list"]
        default = arguments.address(arguments.DEFAULT_CHAT)
        if given == ["list"]:
            return [
                f"{each['id']},{chats.address_of(each['id']) or ''},{each['title']}"
                for each in conversations.summaries()
            ]
        if given in (["clear"], ["clear", "all"]):
            every = [each["id"] for each in conversations.summaries()]
            doomed = [id for id in every if len(given) == 2 or id == chats.session(default)]
            for id in doomed:
                parts.agent.delete_session(id)
            return [f"cleared={len(doomed)}"]
        if given[0] == "new" and len(given) in (1, 3, 4):
            address = arguments.address(given[2], given[1]) if given[1:] else default
            id = chats.open(address, chats.sender(address) or "", afresh=True)
            if given[3:]:
                conversations.get(id).update(title=text.one_line(given[3], 80))
            return [f"session={id}"]
        raise arguments.usage("session,list or clear[,all] or new[,<channel>,<id>[,<name>]]")

    def _answer(self, answer: str) -> list[str]:
        if not self._parts.approvals.answer(self._shown_approval, answer):
            raise Failure("no_such_approval", "No request for approval is waiting.")
        return []

    def _show_approval(self, event: dict[str, Any]) -> None:
        if event["kind"] == "approval_requested":
            turn = self._parts.agent.turn_in(event["session_id"])
            if turn and turn.origin == ORIGIN:
                self._shown_approval = event["approval"]["id"]
                self._say("approval=" + event["approval"]["summary"])
                self._say("Send AT+CLAW=allow or AT+CLAW=deny")
