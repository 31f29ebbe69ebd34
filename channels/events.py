"""The events of the channels, and of the people who are paired through them."""

from typing import TYPE_CHECKING, TypedDict

from system.events import Kind

if TYPE_CHECKING:
    from agent.events import TurnEvent
    from system.events import Named

    class ChannelState(Named):
        state: str

    class PersonFacts(Named):
        id: int
        channel: str
        role: str

    class Paired(TypedDict):
        person: PersonFacts

    class Revoked(TypedDict):
        id: int

    class RemoteSensing(TurnEvent):
        sense: str
        origin: str


CHANNEL: Kind[ChannelState] = Kind("channel")
PAIRED: Kind[Paired] = Kind("paired")
REVOKED: Kind[Revoked] = Kind("revoked")
REMOTE_SENSING: Kind[RemoteSensing] = Kind("remote_sensing")
QUEUE_CHANGED: Kind[TurnEvent] = Kind("queue_changed")
