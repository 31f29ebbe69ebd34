"""A person says yes, not the model: decides whether a call may run, and asks when it must."""

import asyncio
import random
import time
from typing import TYPE_CHECKING, TypedDict, cast

from agent.caller import APP, CABLE, GUEST
from system import keys
from system.events import Kind
from tools_registry.tool import DESTRUCTIVE, READ, SENSITIVE, WRITE, ToolError

if TYPE_CHECKING:
    from agent.caller import Caller
    from agent.events import TurnEvent
    from agent.turn import Turn
    from system.settings import Settings
    from tools_registry.audit import Audit
    from tools_registry.grants import Grants
    from tools_registry.tool import Action

    class ApprovalFacts(TypedDict):
        id: int
        tool: str
        summary: str
        risk: str
        grant: str
        session_id: int
        seconds_left: int

    class ApprovalRequested(TurnEvent):
        approval: ApprovalFacts

    class ApprovalResolved(TurnEvent):
        id: int


APPROVAL_REQUESTED: Kind[ApprovalRequested] = Kind("approval_requested")
APPROVAL_RESOLVED: Kind[ApprovalResolved] = Kind("approval_resolved")
ANSWERS = ("once", "chat", "always", "deny")

_RUN, _RECORD, _CONSENTED, _ASK, REFUSE = "run", "record", "consented", "ask", "refuse"
_POLICY = {
    "read_only": {READ: _RUN, WRITE: REFUSE, SENSITIVE: _ASK, DESTRUCTIVE: REFUSE},
    "supervised": {READ: _RUN, WRITE: _RUN, SENSITIVE: _ASK, DESTRUCTIVE: _ASK},
    "full": {READ: _RUN, WRITE: _RUN, SENSITIVE: _RECORD, DESTRUCTIVE: _RECORD},
}
_GUEST_POLICY = {READ: _RUN, WRITE: _ASK, SENSITIVE: _ASK, DESTRUCTIVE: _ASK}
_REFUSALS = {
    "autonomy": "denied: the device is read-only. Tell the user that Settings can change this.",
    "person": "denied: the user said no. Do not try again or another way; ask what they want.",
    "unattended": "denied: nobody is here to approve this, and it was not allowed beforehand.",
    "timeout": "denied: nobody answered the request for approval in time. Tell the user.",
}


class Approval:
    """A question that waits for a person."""

    def __init__(self, id: int, tool: str, action: Action, turn: Turn, timeout_ms: int) -> None:
        self.id = id
        self.tool = tool
        self.summary = "A guest asks: " * (turn.caller.role == GUEST) + action.summary
        self.risk = action.risk
        self.grant = grant_for(
            tool, action, turn.caller.role == GUEST
        )  # For "this chat" and "always".
        self.session_id = turn.session_id
        self.answer: str | None = None
        self.answered = asyncio.Event()
        self._deadline = time.ticks_add(time.ticks_ms(), timeout_ms)

    @property
    def seconds_left(self) -> int:
        return max(0, time.ticks_diff(self._deadline, time.ticks_ms()) + 999) // 1000

    def describe(self) -> ApprovalFacts:
        names = ("id", "tool", "summary", "risk", "grant", "session_id", "seconds_left")
        return cast("ApprovalFacts", {name: getattr(self, name) for name in names})


def grant_for(tool: str, action: Action, is_guest: bool = False) -> str:
    return f"{tool} {action.scope}".strip() + " for guests" * is_guest


class Approvals:
    def __init__(self, settings: Settings, grants: Grants, audit: Audit) -> None:
        self.waiting: list[Approval] = []  # Oldest first; at most one for each turn.
        self._settings = settings
        self._grants = grants
        self._audit = audit
        # An answer meant for a question from before a restart must not fit a new one.
        self._last_id = random.getrandbits(24)

    def waiting_in(self, session_id: int) -> Approval | None:
        for approval in self.waiting:
            if approval.session_id == session_id:
                return approval
        return None

    def answer(self, id: int, answer: str) -> bool:
        """False if that question no longer waits."""
        for approval in self.waiting:
            if approval.id == id and not approval.answer and answer in ANSWERS:
                approval.answer = answer
                approval.answered.set()
                return True
        return False

    def rule(self, caller: Caller, action: Action) -> str:
        """What the owner's level of autonomy asks for, before any grant."""
        if caller.role == CABLE:
            return _CONSENTED
        rule = _POLICY[self._settings[keys.AUTONOMY]][action.risk]
        return _GUEST_POLICY[action.risk] if caller.role == GUEST and rule != REFUSE else rule

    async def authorise(self, turn: Turn, tool: str, action: Action) -> None:
        """Returns if the call may run, and raises ToolError if not."""
        caller, grants = turn.caller, turn.caller.grants
        grant = grant_for(tool, action, caller.role == GUEST and grants is None)
        rule = self.rule(caller, action)
        if caller.role == APP and grants and grant in grants and rule != REFUSE:
            # Its permission was asked for. One that polls must not push all else out of the log.
            rule = _RUN if action.risk == READ else _CONSENTED
        if rule == _RUN:
            return
        if rule == _CONSENTED:
            answer, by = "once", caller.origin
        elif rule != _ASK:
            answer, by = "deny" if rule == REFUSE else "once", "autonomy"
        elif grants is not None:
            answer, by = ("once", "grant") if grant in grants else ("deny", "unattended")
        elif self._grants.covers(grant, turn.conversation):
            answer, by = "once", "grant"
        else:
            answer, by = await self._ask(turn, tool, action)
        self._audit.record(tool, action, answer, by, turn.session_id)
        if answer == "deny":
            raise ToolError(_REFUSALS[by])
        if answer == "chat":
            self._grants.add_for_chat(grant, turn.conversation)
        elif answer == "always":
            self._grants.add_always(grant)

    async def _ask(self, turn: Turn, tool: str, action: Action) -> tuple[str, str]:
        timeout_ms = self._settings[keys.APPROVAL_TIMEOUT_S] * 1000
        self._last_id += 1
        approval = Approval(self._last_id, tool, action, turn, timeout_ms)
        self.waiting.append(approval)
        phase = turn.phase
        turn.is_waiting_for_user = True
        turn.enter("Waiting for your approval")
        turn.emit(APPROVAL_REQUESTED, {"approval": approval.describe()})
        try:
            await asyncio.wait_for_ms(approval.answered.wait(), timeout_ms)
            return str(approval.answer), "person"
        except asyncio.TimeoutError:
            return "deny", "timeout"
        except asyncio.CancelledError:
            self._audit.record(tool, action, "deny", "cancel", turn.session_id)
            raise
        finally:
            self.waiting.remove(approval)
            turn.is_waiting_for_user = False
            turn.emit(APPROVAL_RESOLVED, {"id": approval.id})
            turn.enter(phase)
