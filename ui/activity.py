"""Shows the agent's work on whatever screen is open, without ever taking the focus."""

from typing import TYPE_CHECKING, Any, Callable

from ui import icons, theme
from ui.banners import Banner

if TYPE_CHECKING:
    from agent.agent import Agent
    from agent.turn import Turn
    from firmware.features.subagents.subagents import Subagent
    from ui.shell import Shell

_OUTCOMES = {
    "done": (icons.CHECKED, theme.SUCCESS, "Reply ready"),
    "overruled": (icons.ALERT, theme.WARNING, "Not finished"),
    "error": (icons.ALERT, theme.DANGER, "The task failed"),
}


def topic_of(session_id: int) -> tuple[str, int]:
    """The topic of a page that shows this conversation."""
    return ("conversation", session_id)


def confirm_stop(shell: "Shell", agent: "Agent", turn: "Turn | None") -> bool:
    """False if there is nothing to stop."""
    if turn:
        _ask_to_stop(shell, turn, lambda: agent.cancel(turn.session_id))
    return turn is not None


def _ask_to_stop(shell: "Shell", subject: Any, stop: Callable[[], Any]) -> None:
    detail = "Steps that are finished are kept, and are not undone."
    shell.dialog.confirm(
        "Stop this task?", detail, "Keep working", "Stop task", stop, subject=subject
    )


class Activity:
    def __init__(self, shell: "Shell", parts: Any) -> None:
        self._shell = shell
        self._parts = parts
        self._announced_approval = None
        self._subagents: list[Subagent] = []  # With no turn running, those that outlast theirs.
        shell.home_bar.on_hold = self._confirm_stop
        shell.on_navigate = self._refresh
        parts.events.subscribe(self._on_event)

    def _on_event(self, event: dict[str, Any]) -> None:
        kind = event["kind"]
        if kind in ("turn_started", "turn_finished", "subagent_finished"):
            self._subagents = self._parts.subagents.running()
            self._shell.edge.turn(bool(self._parts.agent.turns or self._subagents))
        if kind == "turn_finished":
            self._announce_outcome(event)
        if kind != "text":
            self._refresh()

    def _announce_outcome(self, event: dict[str, Any]) -> None:
        if getattr(self._shell.dialog.subject, "request_id", None) == event["request_id"]:
            self._shell.dialog.close()  # Or it could stop the next task in its place.
        topic = topic_of(event["session_id"])
        outcome = "overruled" if event["overruled"] else event["outcome"]
        if outcome in _OUTCOMES and topic != self._shell.topic:
            icon, color, title = _OUTCOMES[outcome]
            banner = Banner(icon, color, event["text"], title, lambda: self._open(topic[1]))
            self._shell.banners.show(topic, banner)

    def _foremost(self) -> "Turn | None":
        """The turn of the person at the device, or else the oldest."""
        agent: Agent = self._parts.agent
        return agent.turn or (agent.turns[0] if agent.turns else None)

    def _confirm_stop(self) -> bool:
        if confirm_stop(self._shell, self._parts.agent, self._foremost()):
            return True
        if self._subagents:
            _ask_to_stop(self._shell, self._subagents[0], self._subagents[0].run.cancel)
        return bool(self._subagents)

    def _refresh(self) -> None:
        shell, turn = self._shell, self._foremost()
        shell.banners.clear(shell.topic)
        is_elsewhere = turn and topic_of(turn.session_id) != shell.topic
        background = "Background task" if self._subagents and not turn else ""
        shell.status_bar.set_activity(turn.phase if turn and is_elsewhere else background)

        waiting = self._parts.approvals.waiting
        unseen = [each for each in waiting if topic_of(each.session_id) != shell.topic]
        approval = unseen[0] if unseen else None
        if approval is self._announced_approval:
            return
        self._announced_approval = approval
        if approval:
            title, session_id = "Your approval is needed", approval.session_id
            banner = Banner(
                icons.SHIELD, theme.WARNING, approval.summary, title, lambda: self._open(session_id)
            )
            shell.banners.show("approval", banner)
        else:
            shell.banners.clear("approval")

    def _open(self, session_id: int) -> None:
        if self._parts.conversations.exists(session_id):
            self._parts.conversations.select(session_id)
            self._shell.open("chat")
