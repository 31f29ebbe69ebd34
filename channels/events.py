"""The events of the channels, and of the people who are paired through them."""

from typing import TYPE_CHECKING, TypedDict

from system.events import EventKind

if TYPE_CHECKING:
    from agent.events import TurnEvent
    from system.events import Empty, Named, Text

    class ChannelState(Named):
        state: str

    class PersonFacts(Named):
        id: int
        channel: str
        role: str
        last_used: int

    class Paired(TypedDict):
        person: PersonFacts

    class Alert(Text):
        title: str

    class Revoked(TypedDict):
        id: int

    class RemoteSensing(TurnEvent):
        sense: str
        origin: str


CHANNEL: EventKind[ChannelState] = EventKind("channel")
PAIRED: EventKind[Paired] = EventKind("paired")
PAIRING_OPENED: EventKind[Empty] = EventKind("pairing_opened")
ALERT_RAISED: EventKind[Alert] = EventKind("alert_raised")  # For an owner who may be away.
REVOKED: EventKind[Revoked] = EventKind("revoked")
REMOTE_SENSING: EventKind[RemoteSensing] = EventKind("remote_sensing")
