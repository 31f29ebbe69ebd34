"""What subagents declare, which safe mode reads too."""

from typing import TYPE_CHECKING, TypedDict

from system.events import EventKind

if TYPE_CHECKING:

    class SubagentFinished(TypedDict):
        session_id: int
        status: str


SUBAGENT_FINISHED: EventKind[SubagentFinished] = EventKind("subagent_finished")
