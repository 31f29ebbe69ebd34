"""The policy that says whether a tool call runs, is refused, or waits for a person's yes."""

import random
import time
from typing import TYPE_CHECKING, TypedDict

from agent.caller import APP, CABLE, GUEST
from system import keys, text
from system.events import EventKind
from tools_registry.consent import ALWAYS, CHAT, DENY, ONCE, Consent, Question
from tools_registry.grants import FOR_GUESTS, covers
from tools_registry.steering import Steering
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
        answers: tuple[str, ...]
        session_id: int
        seconds_left: int

    class ApprovalRequested(TurnEvent):
        approval: ApprovalFacts

    class ApprovalResolved(TurnEvent):
        id: int


APPROVAL_REQUESTED: EventKind[ApprovalRequested] = EventKind("approval_requested")
APPROVAL_RESOLVED: EventKind[ApprovalResolved] = EventKind("approval_resolved")

MAX_SHOWN_BYTES = 8192
_AFTER_OUTSIDE = " after outside text"  # How a grant ends that holds then too.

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
    "removed": "denied: whoever asked for this is no longer paired.",
    "steered": "denied: after outside text the owner must see this first, and nobody is here.",
    "unshown": f"denied: the owner must see all of this. Store at most {MAX_SHOWN_BYTES} bytes.",
    "timeout": "denied: nobody answered the request for approval in time. Tell the user.",
}


class Approval(Question):
    """The question about one tool call. It stands in `waiting`, and holds up its turn.

    `grant` is what "this chat" and "always" would allow. `text` is what the call would store or
    send, if that may be the work of someone other than the owner: a guest, or the `suspects`.
    """

    def __init__(
        self,
        id: int,
        tool: str,
        action: Action,
        grant: str,
        suspects: list[str],
        turn: Turn,
        waiting: list["Approval"],
    ) -> None:
        super().__init__(tool, action, turn.session_id)
        is_guest, name = turn.caller.role == GUEST, turn.caller.name
        self.id = id
        self.grant = grant
        self.asks = (f"{name}, a guest, asks: " if name else "A guest asks: ") * is_guest
        self.asks += action.summary
        self.text = _shown(action) if is_guest or suspects else ""
        self.caution = ""
        if suspects and (self.text or grant.endswith(_AFTER_OUTSIDE)):
            # The question may be put in a group, and the name of a site or a skill be private.
            read = ", ".join(suspects) if turn.caller.sees_private else "other people's words"
            self.caution = f"The agent has read {read}, which may have steered it."
        if action.steers and (is_guest or suspects):
            self.answers = (ONCE, DENY)
        elif grant.endswith(_AFTER_OUTSIDE):
            self.answers = (ONCE, CHAT, DENY)
        self._turn = turn
        self._phase = turn.phase
        self._waiting = waiting

    @property
    def summary(self) -> str:
        """All of the question, for a channel that has only plain text."""
        quoted = self.text and f"“{self.text}”"
        return "\n\n".join([part for part in (self.asks, quoted, self.caution) if part])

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
            "answers": self.answers,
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
    return f"{tool} {action.scope}".strip() + FOR_GUESTS * is_guest


class Approvals:
    """The guard on every tool call, and the approvals that wait."""

    def __init__(self, settings: Settings, grants: Grants, audit: Audit) -> None:
        self.waiting: list[Approval] = []  # Oldest first; at most one for each turn.
        self.consent = Consent(settings, audit)
        self._settings = settings
        self._grants = grants
        self._steering = Steering()
        # An answer meant for a question from before a restart must not fit a new one.
        self._last_id = random.getrandbits(24)

    def waiting_in(self, session_id: int) -> Approval | None:
        for approval in self.waiting:
            if approval.session_id == session_id:
                return approval
        return None

    def answer(self, id: int, answer: str, person_id: int = 0) -> bool:
        """False if that question no longer waits."""
        return any(each.settle(answer, person_id) for each in self.waiting if each.id == id)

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
        is_watched = rule == _ASK or (rule == _RUN and self._settings[keys.AUTONOMY] != "full")
        is_watched = is_watched and action.risk != READ
        suspects = self._steering.suspects(turn, grant, action) if is_watched else []
        if rule == _RUN and not suspects and not self._grants.is_removed(caller.person_id):
            return
        if decided := self._decide(turn, rule, grant, action, suspects):
            answer, by = decided
            audit = self.consent.audit
            if caller.grants is None or answer == DENY:
                audit.record(tool, action, answer, by, turn.session_id)
            else:
                routine = f"{caller.job_id} {by} {grant}"
                audit.record_routine(routine, tool, action, answer, by, turn.session_id)
        else:
            answer, by = await self._ask(turn, tool, rule, grant, action, suspects)
        if answer == DENY:
            raise ToolError(_REFUSALS[by])
        self._steering.note_allowed(grant, action)

    def _decide(
        self, turn: Turn, rule: str, grant: str, action: Action, suspects: list[str]
    ) -> tuple[str, str] | None:
        """The answer and what gave it, or None if only a person can."""
        caller = turn.caller
        if self._grants.is_removed(caller.person_id):
            return DENY, "removed"
        if rule == _CONSENTED:
            return ONCE, caller.origin
        if rule in (REFUSE, _RECORD):
            return DENY if rule == REFUSE else ONCE, "autonomy"
        if caller.grants is not None:
            is_covered = covers(caller.grants, grant)
            # A job may keep what it reads where the owner said so, unless that would steer.
            if suspects and (action.steers or action.risk != WRITE or not is_covered):
                return DENY, "steered"
            return (ONCE, "grant") if is_covered else (DENY, "unattended")
        wanted = grant + _AFTER_OUTSIDE if suspects else grant
        if wanted in self._grants.held_by(caller, turn.conversation):
            return ONCE, "grant"
        is_long = len((action.text or "").encode()) > MAX_SHOWN_BYTES
        if is_long and action.steers and (suspects or caller.role == GUEST):
            return DENY, "unshown"
        return None

    async def _ask(
        self, turn: Turn, tool: str, rule: str, grant: str, action: Action, suspects: list[str]
    ) -> tuple[str, str]:
        if rule == _RUN or grant in self._grants.held_by(turn.caller, turn.conversation):
            grant += _AFTER_OUTSIDE  # Nothing else would have asked.
        self._last_id += 1
        approval = Approval(self._last_id, tool, action, grant, suspects, turn, self.waiting)
        answer, by = await self.consent.ask(approval)
        if answer in (CHAT, ALWAYS):
            conversation = turn.conversation if answer == CHAT else None
            self._grants.add(grant, turn.caller, approval.answerer_id, conversation)
        return answer, by


def _shown(action: Action) -> str:
    """Its text, unless its summary has that already."""
    whole = action.text or ""
    if whole in action.summary:
        return ""
    return text.clip(whole, MAX_SHOWN_BYTES, f"… ({len(whole.encode())} bytes in all)")
