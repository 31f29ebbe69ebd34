"""The parts that a page in this layer may see. Import it under TYPE_CHECKING only."""

from typing import Protocol

from agent.agent import Agent
from agent.backlog import Backlog
from agent.providers.model import Model
from memory.conversations import Conversations
from system.clock import Clock
from system.events import Events
from system.settings import Settings
from system.wifi import Wifi
from tools_registry.approvals import Approvals
from tools_registry.audit import Audit
from tools_registry.grants import Grants
from tools_registry.registry import Registry


class ScreenParts(Protocol):
    agent: Agent
    approvals: Approvals
    audit: Audit
    backlog: Backlog
    clock: Clock
    conversations: Conversations
    events: Events
    grants: Grants
    model: Model
    registry: Registry
    settings: Settings
    wifi: Wifi
