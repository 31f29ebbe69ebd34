"""The hook that has the model check each app that it changes, and tells the user if it has not."""

from typing import TYPE_CHECKING

from agent.hooks import Hook, Objection
from firmware.features.app_making import receipts

if TYPE_CHECKING:
    from agent.events import TurnFinished
    from agent.hooks import Call
    from agent.turn import Turn
    from apps.runtime.supervisor import Supervisor
    from firmware.features.app_making.evidence import Evidence, Gap
    from memory.messages import Message
    from system.shapes import JsonIn

_CHANGES = ("app_write", "app_edit")
_WATCHED = _CHANGES + ("app_start", "app_stop", "app_last_crash", "app_delete", "ui_inspect")
_EVIDENCE, _ASKED = "app_evidence", "app_check_asked"
_ROUNDS_FOR_A_CHECK = 2  # One to make it, and one to answer.


class VerificationGate(Hook):
    """The reviewer of each turn that changes an app, itself or through a subagent."""

    def __init__(self, apps: Supervisor) -> None:
        self._apps = apps
        self._on_trial = (0, 0)  # A request, and the generation that it runs as proof.

    async def before_model(self, turn: Turn) -> None:
        if _EVIDENCE in turn.joint_state:
            turn.is_muted = self._gap(turn) is not None

    async def after_model(self, turn: Turn, message: Message) -> None:
        asked = [call["name"] for call in message.get("tool_calls") or ()]
        changes = [name for name in asked + [message.get("cut_call")] if name in _CHANGES]
        if changes:
            _evidence(turn).expect_changes(len(changes))

    async def after_tool(self, turn: Turn, call: Call) -> None:
        if call.name not in _WATCHED:
            return
        evidence = _evidence(turn)
        evidence.take(call.name, call.arguments, call.result, call.error)
        if call.error is not None or not evidence.trials:
            return
        for name in evidence.trials:
            turn.receipts.drop(receipts.use(call.name, name))
        if call.name == "app_start":
            self._on_trial = (turn.request_id, call.result["generation"])
        gap = self._gap(turn)
        if not gap or gap.next_check != turn.state.get(_ASKED):
            turn.state.pop(_ASKED, None)
        call.result["next"] = gap.next_check if gap else "Verified. Answer now."

    async def review(self, turn: Turn, reply: str) -> Objection | None:
        gap = self._gap(turn) if _EVIDENCE in turn.joint_state else None
        if gap is None:
            return None
        is_new = gap.next_check != turn.state.get(_ASKED)
        if gap.is_routine and is_new and turn.rounds_left >= _ROUNDS_FOR_A_CHECK:
            turn.state[_ASKED] = gap.next_check
            advice = f"The user has not seen that answer: {gap.problem}. Call {gap.next_check}."
            return Objection(advice, retry=True)
        return Objection(f"Not verified: {gap.problem}.", retry=False)

    def end_trial_run(self, finished: TurnFinished) -> None:
        """A trial run that nobody can see ends with its request."""
        run = self._apps.current
        if run and not run.is_shown and (finished["request_id"], run.generation) == self._on_trial:
            run.stop()

    def _gap(self, turn: Turn) -> Gap | None:
        """It brings the apps' receipts up to date too."""
        evidence, library = _evidence(turn), self._apps.library
        for name, trial in evidence.trials.items():
            last = self._apps.last
            if last and last.name == name:
                trial.note_crash(last.crash or last.stall)  # A timer can crash it at any time.
            if library.exists(name):
                receipt = receipts.of_change(name, library.info(name).title, trial)
                turn.receipts.revise(receipt)
        return evidence.gap(self._apps.current)


def scratch_state(turn: Turn, name: str) -> JsonIn | None:
    """For the trial runs of an app that this request changed: a test tap may be on “Clear all”."""
    if _EVIDENCE in turn.joint_state and name in _evidence(turn).trials:
        state: JsonIn = turn.joint_state.setdefault("app_state " + name, {})
        return state
    return None


def _evidence(turn: Turn) -> Evidence:
    if _EVIDENCE not in turn.joint_state:
        from firmware.features.app_making.evidence import Evidence

        turn.joint_state[_EVIDENCE] = Evidence()
    evidence: Evidence = turn.joint_state[_EVIDENCE]
    return evidence
