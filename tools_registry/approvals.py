"""The policy that says whether a tool call runs, is refused, or waits for a person's yes."""

import random
import time
from typing import TYPE_CHECKING, TypedDict

from agent.caller import APP, CABLE, GUEST
from system import keys
from system.events import EventKind
from tools_registry.consent import ALWAYS, CHAT, DENY, ONCE, Consent, Question
from tools_registry.grants import covers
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


APPROVAL_REQUESTED: EventKind[ApprovalRequested] = EventKind("approval_requested")
APPROVAL_RESOLVED: EventKind[ApprovalResolved] = EventKind("approval_resolved")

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


class Approval(Question):
    """The question about one tool call. It stands in `waiting`, and holds up its turn."""

    def __init__(
        self, id: int, tool: str, action: Action, turn: Turn, waiting: list["Approval"]
    ) -> None:
        super().__init__(tool, action, turn.session_id)
        is_guest = turn.caller.role == GUEST
        self.id = id
        self.summary = "A guest asks: " * is_guest + action.summary
        self.grant = grant_for(tool, action, is_guest)  # For "this chat" and "always".
        self._turn = turn
        self._phase = turn.phase
        self._waiting = waiting

    @property
    def seconds_left(self) -> int:
        return max(0, time.ticks_diff(self.deadline, time.ticks_ms()) + 999) // 1000

    def describe(self) -> ApprovalFacts:
        return {
            "id": self.id,
            "tool": self.tool,
            "summary": self.summary,
            "risk": self.action.risk,
            "grant": self.grant,
            "session_id": self.session_id,
            "seconds_left": self.seconds_left,
        }

    def show(self) -> None:
        self._waiting.append(self)
        self._turn.is_waiting_for_user = True
        self._turn.enter("Waiting for your approval")
        self._turn.emit(APPROVAL_REQUESTED, {"approval": self.describe()})

    def withdraw(self) -> None:
        self._waiting.remove(self)
        self._turn.is_waiting_for_user = False
        self._turn.emit(APPROVAL_RESOLVED, {"id": self.id})
        self._turn.enter(self._phase)


def grant_for(tool: str, action: Action, is_guest: bool = False) -> str:
    return f"{tool} {action.scope}".strip() + " for guests" * is_guest


class Approvals:
    """The guard on every tool call, and the approvals that wait."""

    def __init__(self, settings: Settings, grants: Grants, audit: Audit) -> None:
        self.waiting: list[Approval] = []  # Oldest first; at most one for each turn.
        self.consent = Consent(settings, audit)
        self._settings = settings
        self._grants = grants
        # An answer meant for a question from before a restart must not fit a new one.
        self._last_id = random.getrandbits(24)

    def waiting_in(self, session_id: int) -> Approval | None:
        for approval in self.waiting:
            if approval.session_id == session_id:
                return approval
        return None

    def answer(self, id: int, answer: str) -> bool:
        """False if that question no longer waits."""
        return any(each.settle(answer) for each in self.waiting if each.id == id)

    def rule(self, caller: Caller, action: Action) -> str:
        """What the owner's level of autonomy asks for, before any grant."""
        if caller.role == CABLE:
            return _CONSENTED
        rule = _POLICY[self._settings[keys.AUTONOMY]][action.risk]
        return _GUEST_POLICY[action.risk] if caller.role == GUEST and rule != REFUSE else rule

    async def authorise(self, turn: Turn, tool: str, action: Action) -> None:
        """Returns if the call may run, and raises ToolError if not."""
        caller = turn.caller
        grant = grant_for(tool, action, caller.role == GUEST and caller.grants is None)
        rule = self.rule(caller, action)
        if caller.role == APP and covers(caller.grants or [], grant) and rule != REFUSE:
            # Its permission was asked for. One that polls must not push all else out of the log.
            rule = _RUN if action.risk == READ else _CONSENTED
        if rule == _RUN:
            return
        if decided := self._decide(turn, rule, grant):
            answer, by = decided
            self.consent.audit.record(tool, action, answer, by, turn.session_id)
        else:
            self._last_id += 1
            approval = Approval(self._last_id, tool, action, turn, self.waiting)
            answer, by = await self.consent.ask(approval)
        if answer == DENY:
            raise ToolError(_REFUSALS[by])
        if answer == CHAT:
            self._grants.add_for_chat(grant, turn.conversation)
        elif answer == ALWAYS:
            self._grants.add_always(grant)

    def _decide(self, turn: Turn, rule: str, grant: str) -> tuple[str, str] | None:
        """The answer and what gave it, or None if only a person can."""
        if rule == _CONSENTED:
            return ONCE, turn.caller.origin
        if rule != _ASK:
            return DENY if rule == REFUSE else ONCE, "autonomy"
        held = turn.caller.grants
        if covers(self._grants.held_in(turn.conversation) if held is None else held, grant):
            return ONCE, "grant"
        return None if held is None else (DENY, "unattended")
