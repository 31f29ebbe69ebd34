"""The signs of the agent's work, on whatever screen is open. They never take the focus."""

from typing import TYPE_CHECKING, Callable

from agent.events import PROGRESS, TURN_FINISHED, TURN_STARTED
from agent.turn import APART
from memory.conversations import SESSIONS_CHANGED
from system.text import clip
from tools_registry.approvals import APPROVAL_REQUESTED, APPROVAL_RESOLVED
from ui import icons, theme
from ui.banners import MAX_DETAIL_BYTES, Banner

if TYPE_CHECKING:
    from agent.agent import Agent
    from agent.events import TurnFinished
    from agent.run import TurnRun
    from agent.turn import Turn
    from memory.conversations import Conversations
    from tools_registry.approvals import Approval, Approvals
    from ui.shell import Shell

_OUTCOMES = {
    "done": (icons.CHECKED, theme.SUCCESS, "Reply ready"),
    "overruled": (icons.ALERT, theme.WARNING, "Not finished"),
    "error": (icons.ALERT, theme.DANGER, "The task failed"),
}


def topic_of(session_id: int) -> tuple[str, int]:
    """The topic of a page that shows this conversation."""
    return ("conversation", session_id)


def plain(reply: str) -> str:
    """The start of a reply without its Markdown, for a banner."""
    from system.markdown import inline, lines

    start = clip(reply, 2 * MAX_DETAIL_BYTES).encode().split(b"\n")
    texts = [lines.classify(line)[1] for line in start if not lines.fence(line)]
    return "".join([piece for piece, _ in inline.runs(b" ".join(texts))])


def confirm_stop(shell: "Shell", agent: "Agent", turn: "Turn | None") -> bool:
    """False if there is nothing to stop."""
    if turn:
        _ask_to_stop(shell, turn.request_id, lambda: agent.cancel(turn.shown_in))
    return turn is not None


def _ask_to_stop(shell: Shell, subject: object, stop: Callable[[], object]) -> None:
    detail = "Steps that are finished are kept, and are not undone."
    shell.dialog.confirm(
        "Stop this task?", detail, "Keep working", "Stop task", stop, subject=subject
    )


class Activity:
    """The pulsing edge, the status bar's note, and the banners of turns that are out of sight."""

    def __init__(
        self, shell: Shell, agent: Agent, approvals: Approvals, conversations: Conversations
    ) -> None:
        self._shell = shell
        self._agent = agent
        self._approvals = approvals
        self._conversations = conversations
        self._announced_approval: Approval | None = None
        self._sources: list[Callable[[], list[TurnRun]]] = []
        self._background: list[TurnRun] = []  # With no turn running, those that outlast theirs.
        shell.home_bar.on_hold = self._confirm_stop
        shell.on_navigate = self._refresh
        shell.events.on(TURN_FINISHED, self._announce_outcome)
        shell.events.after((TURN_STARTED, TURN_FINISHED), self._recount)
        changes = (PROGRESS, APPROVAL_REQUESTED, APPROVAL_RESOLVED, SESSIONS_CHANGED)
        shell.events.after(changes, self._refresh)

    def add_background(self, running: Callable[[], list[TurnRun]], ended: str) -> None:
        """Counts work that may outlast its turn. An event of the kind `ended` follows each run."""
        self._sources.append(running)
        self._shell.events.after((ended,), self._recount)

    def _recount(self) -> None:
        self._background = [run for running in self._sources for run in running()]
        self._shell.edge.turn(bool(self._agent.turns or self._background))
        self._refresh()

    def _announce_outcome(self, event: TurnFinished) -> None:
        if self._shell.dialog.subject == event["request_id"]:
            self._shell.dialog.close()  # Or it could stop the next task in its place.
        topic = topic_of(event["session_id"])
        outcome = "overruled" if event["overruled"] else event["outcome"]
        if outcome in _OUTCOMES and topic not in (self._shell.topic, topic_of(APART)):
            icon, color, title = _OUTCOMES[outcome]
            banner = Banner(icon, color, plain(event["text"]), title, lambda: self._open(topic[1]))
            banner.holds = lambda: self._conversations.exists(topic[1])
            self._shell.banners.show(topic, banner)

    def _foremost(self) -> "Turn | None":
        """The turn of the person at the device, or else the oldest."""
        agent = self._agent
        return agent.turn or (agent.turns[0] if agent.turns else None)

    def _confirm_stop(self) -> bool:
        if confirm_stop(self._shell, self._agent, self._foremost()):
            return True
        if self._background:
            _ask_to_stop(self._shell, self._background[0], self._background[0].cancel)
        return bool(self._background)

    def _refresh(self) -> None:
        shell, turn = self._shell, self._foremost()
        shell.banners.clear(shell.topic)
        shell.banners.prune()
        is_elsewhere = turn and topic_of(turn.shown_in) != shell.topic
        background = "Background task" if self._background and not turn else ""
        shell.status_bar.set_activity(turn.phase if turn and is_elsewhere else background)

        waiting = self._approvals.waiting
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
        if self._conversations.exists(session_id):
            self._conversations.select(session_id)
            self._shell.open("chat")
