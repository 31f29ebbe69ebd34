"""A conversation's last turn, where that did not finish, and the way to take it up again.

A turn that the power cut short is known by the ending that it lacks, so no turn pays for a mark.
"""

from typing import TYPE_CHECKING

from system.errors import Failure

if TYPE_CHECKING:
    from agent.turn import Turn
    from memory.conversation import Conversation
    from memory.messages import Message

INTERRUPTED = "interrupted"
LENGTH = "length"
STEPS = "steps"
# The request of a turn that is taken up. The first may have been a guest's or an app's words, and
# the guards must not take those for the words of whoever asks now.
GO_ON = "continue"
_MAX_KNOWN = 32
_RESTARTED = "Interrupted: the device lost power or restarted before it had answered."
_CUT_SHORT = "Your work on the user's last request was cut short. Go on from where it stopped."


class Setback:
    """`code` is INTERRUPTED, or that of the Failure. `action` names the way to go on."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.action = "Continue" if code in (INTERRUPTED, LENGTH, STEPS) else "Retry"
        self.notice = _RESTARTED if code == INTERRUPTED else ""  # A failure has stored its own.


class Setbacks:
    """Remembers what only another turn can change, as a look at the flash takes 6 ms."""

    def __init__(self) -> None:
        self._known: dict[int, Setback | None] = {}

    def find(self, conversation: Conversation) -> Setback | None:
        """For a conversation in which no turn is running."""
        if conversation.id in self._known:
            return self._known[conversation.id]
        found = _stored_in(conversation)
        if not found:
            self._remember(conversation.id, None)
        return found

    def note_end(self, session_id: int, is_saved: bool) -> None:
        """An ending that a full flash had no room for must not pass for a power cut."""
        self._known.pop(session_id, None)
        if not is_saved:
            self._remember(session_id, Setback("storage"))

    def _remember(self, session_id: int, setback: Setback | None) -> None:
        if len(self._known) == _MAX_KNOWN:
            self._known.clear()
        self._known[session_id] = setback


def _stored_in(conversation: Conversation) -> Setback | None:
    last = conversation.last_record()
    if last.get("role") == "notice":
        return Setback(last["code"]) if "code" in last else None
    is_open = (
        last.get("role") in ("user", "context", "resumed") or last.get("withheld") or _is_step(last)
    )
    return Setback(INTERRUPTED) if is_open else None


def take_up(turn: Turn) -> None:
    """Readies a turn that has no new message."""
    conversation = turn.conversation
    if not _stored_in(conversation):
        raise Failure("nothing_to_resume", "The last message there has had its answer.")
    turn.is_resumed = True
    conversation.append({"role": "resumed", "content": ""})  # The old ending is no longer the last.
    for last in conversation.messages_before(conversation.size):
        if last["role"] == "assistant":  # Or else the model would be asked to follow itself.
            conversation.append({"role": "context", "content": _CUT_SHORT})
        if last["role"] != "context":
            # What the earlier steps changed is not known here, so nothing is denied.
            turn.receipts.has_caveat = not _is_step(last)
            break


def _is_step(record: Message) -> bool:
    return record.get("role") == "tool" or bool(record.get("tool_calls"))
