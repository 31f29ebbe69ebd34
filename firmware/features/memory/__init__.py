"""The memory: its tool, its index, recall into each turn, and consolidation."""

from typing import TYPE_CHECKING, Any

from agent.instructions import DEFAULT_SOUL
from firmware.features.memory import commands as messages
from firmware.features.memory import declared as declared
from firmware.features.memory import tools as memory
from firmware.features.memory.consolidation import Consolidation
from firmware.features.memory.idle import IdleConsolidation
from firmware.features.memory.recall import Recall
from memory import identity
from memory.facts import Facts
from memory.search.search import Search
from system import files, keys
from ui import frames

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    identity.create(DEFAULT_SOUL)
    facts, search = Facts(parts.clock), Search(parts.conversations)
    consolidation = Consolidation(parts.model)

    def may_consolidate() -> bool:
        settings = parts.settings
        is_allowed = settings.get("consolidate_memory") and settings[keys.AUTONOMY] != "read_only"
        is_ready = parts.model.is_configured and parts.wifi.state == "online"
        return is_allowed and is_ready and not parts.agent.turns

    def on_event(event: dict[str, Any]) -> None:
        if event["kind"] == "turn_finished":
            search.indexer.resume()
        elif event["kind"] == "card" and event["state"] == "ready":  # It may hold conversations.
            search.indexer.survey()

    idle = IdleConsolidation(consolidation, parts.clock.uptime_s, may_consolidate)
    files.watch(search.indexer.notice)
    parts.events.subscribe(idle.on_event)
    parts.events.subscribe(on_event)
    parts.hooks.add(Recall(search, parts.conversations))
    parts.registry.add_core(memory.tool(facts, search))
    messages.attach(parts.serial, consolidation, search.indexer)
    parts.shell.add_section(frames.AI_SERVICES, __name__ + ".pages.services_section")
    parts.serve("search index", search.indexer.run())
    parts.serve("memory consolidation", idle.run())
