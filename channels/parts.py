"""The parts that a page in this layer may see. Import it under TYPE_CHECKING only."""

from typing import Protocol

from channels.lan.lan import Lan
from channels.manager import ChannelManager
from channels.people import People
from system.settings import Settings
from system.shares import Shares
from system.wifi import Wifi


class ChannelParts(Protocol):
    channels: ChannelManager
    lan: Lan
    people: People
    settings: Settings
    shares: Shares
    wifi: Wifi
