"""Who reads a conversation. Once anyone but the owner does, nothing private may enter it."""

from typing import TYPE_CHECKING

from agent.caller import GUEST

if TYPE_CHECKING:
    from agent.caller import Caller
    from memory.conversation import Conversation

_NOTICE = "Others read this conversation, so here the agent knows only what you have shared."


def is_shared(conversation: Conversation) -> bool:
    return bool(conversation.listed("shared"))


def admit(caller: Caller, conversation: Conversation) -> Caller:
    """Readies the conversation for this caller's turn, and gives the caller that it runs as."""
    if not caller.sees_private and not is_shared(conversation):
        # Whatever it holds from before may be private, so the model starts afresh.
        conversation.append({"role": "notice", "outcome": "cancelled", "content": _NOTICE})
        conversation.update(shared=[caller.origin], skip=conversation.size, summary="", groups=[])
    if caller.role == GUEST and not conversation.listed("guests"):
        conversation.update(guests=[caller.origin])
    return caller.overheard() if is_shared(conversation) else caller
