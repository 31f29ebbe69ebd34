"""The AT commands ask, allow, deny, stop and session."""

from typing import TYPE_CHECKING, Protocol

from agent.agent import MAX_TEXT_BYTES
from agent.events import TURN_FINISHED, TURN_STARTED
from channels.at import arguments
from system.errors import Failure
from tools_registry.approvals import APPROVAL_REQUESTED

if TYPE_CHECKING:
    from agent.events import TurnFinished, TurnStarted
    from channels.at.arguments import CallCommand
    from system.events import Events
    from tools_registry.approvals import ApprovalRequested

    class Say(Protocol):
        def __call__(self, text: str, prefix: str = ...) -> None: ...


ORIGIN = "at"
_RECEIPT = "+RECEIPT:"  # No reply can begin a line so.


class AtChat:
    """The terminal's message in the making, its running turn, and that turn's approval."""

    def __init__(self, events: Events, say: Say) -> None:
        self._say = say
        self._buffer = ""
        self._session_id = 0
        self._shown_approval = 0
        events.on(TURN_STARTED, self._follow)
        events.on(TURN_FINISHED, self._let_go)
        events.on(APPROVAL_REQUESTED, self._show_approval)

    async def ask(self, call: CallCommand, rest: str) -> list[str]:
        text, chat = arguments.without_chat(rest)
        if not text.strip():
            raise arguments.usage("ask,<text>[,sid,<id>]")
        ended = await call("chat_ask", id=(await call("chat_open", chat=chat))["id"], text=text)
        if ended["outcome"] == "done":
            self._say(ended["reply"])
        for receipt in ended["receipts"]:
            self._say(f"{receipt['kind']},{receipt['text']}", _RECEIPT)
        if ended["caveat"]:
            self._say("caveat," + ended["caveat"], _RECEIPT)
        if ended["outcome"] != "done":
            raise Failure(ended["outcome"], ended["reply"])
        return []

    async def ask_buffered(self, call: CallCommand, rest: str) -> list[str]:
        if not rest:
            text, self._buffer = self._buffer, ""
            return await self.ask(call, text)
        buffer = "" if rest == "clear" else self._buffer + rest
        if len(buffer.encode()) > MAX_TEXT_BYTES:
            raise Failure("bad_request", f"A message holds at most {MAX_TEXT_BYTES} bytes.")
        self._buffer = buffer
        return [f"buffered={len(buffer.encode())}"]

    async def answer(self, call: CallCommand, allow: bool) -> list[str]:
        await call("approval", id=self._shown_approval, allow=allow)
        return []

    async def stop(self, call: CallCommand, rest: str) -> list[str]:
        if self._session_id:
            await call("chat_stop", id=self._session_id)
        return []

    def _follow(self, event: TurnStarted) -> None:
        if event["origin"] == ORIGIN:  # They share one lane, so there is one at a time.
            self._session_id = event["session_id"]

    def _let_go(self, event: TurnFinished) -> None:
        if event["session_id"] == self._session_id:
            self._session_id = 0

    def _show_approval(self, event: ApprovalRequested) -> None:
        if self._session_id and event["session_id"] == self._session_id:
            self._shown_approval = event["approval"]["id"]
            self._say("approval=" + event["approval"]["summary"])
            self._say("Send AT+CLAW=allow or AT+CLAW=deny")


async def session(call: CallCommand, rest: str) -> list[str]:
    given = arguments.split(rest) or ["list"]
    default = arguments.address(arguments.DEFAULT_CHAT)
    if given == ["list"]:
        every = (await call("chat_list"))["sessions"]
        return [f"{each['id']},{each['chat'] or ''},{each['title']}" for each in every]
    if given in (["clear"], ["clear", "all"]):
        every = (await call("chat_list"))["sessions"]
        doomed = [each["id"] for each in every if len(given) == 2 or each["chat"] == default]
        for id in doomed:
            await call("chat_session", op="delete", id=id)
        return [f"cleared={len(doomed)}"]
    if given[0] == "new" and len(given) in (1, 3, 4):
        chat = arguments.address(given[2], given[1]) if given[1:] else default
        title = given[3] if given[3:] else None
        return [f"session={(await call('chat_open', chat=chat, afresh=True, title=title))['id']}"]
    raise arguments.usage("session,list or clear[,all] or new[,<channel>,<id>[,<name>]]")
