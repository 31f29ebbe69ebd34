"""The memory: its tool, its index, recall into each turn, and consolidation."""

from typing import TYPE_CHECKING

from firmware.features.memory import declared as declared

if TYPE_CHECKING:
    from firmware.parts import Parts
    from tools_registry.commands import Command


def attach(parts: Parts) -> None:
    from agent.events import TURN_FINISHED, TURN_STARTED
    from agent.instructions import DEFAULT_SOUL
    from firmware.features.memory import tools
    from firmware.features.memory.consolidation import Consolidation
    from firmware.features.memory.documents import Documents
    from firmware.features.memory.idle import IdleConsolidation
    from firmware.features.memory.recall import Recall
    from firmware.features.memory.upkeep import Warnings, without_forgotten_words
    from memory import identity
    from memory.facts import Facts
    from memory.search.forgotten import FORGOTTEN
    from memory.search.search import Search
    from system import files, keys
    from system.events import BOOTED, CARD
    from ui import frames, icons, theme

    def may_consolidate() -> bool:
        is_allowed = (
            settings[declared.CONSOLIDATE_MEMORY] and settings[keys.AUTONOMY] != "read_only"
        )
        is_ready = parts.model.is_configured and parts.wifi.state == "online"
        return is_allowed and is_ready and not parts.agent.turns

    async def follow_correction() -> None:
        warnings.show_contradiction()
        await parts.audit.reword(without_forgotten_words)

    def load_commands() -> list[Command]:
        from firmware.features.memory.commands import memory_commands
        from firmware.features.memory.review import review_commands

        commands = memory_commands(consolidation, indexer, documents)
        return commands + review_commands(Facts(parts.clock))

    identity.create(DEFAULT_SOUL)
    search, consolidation = Search(parts.conversations), Consolidation(parts.model)
    events, settings, indexer = parts.events, parts.settings, search.indexer
    idle = IdleConsolidation(consolidation, parts.clock.uptime_s, may_consolidate)
    warnings = Warnings(parts.shell.banners)
    documents = Documents(parts.card, parts.shell.banners)
    documents.follow_card()
    FORGOTTEN.on_forget = follow_correction
    files.watch(indexer.notice)
    files.watch(warnings.notice)
    files.watch(documents.notice)
    events.after((CARD,), documents.follow_card)
    events.after((BOOTED, TURN_STARTED), warnings.show)
    events.after((TURN_STARTED, TURN_FINISHED), idle.give_way)
    events.after((TURN_FINISHED,), indexer.resume)
    # A card may hold conversations.
    events.on(CARD, lambda card: indexer.survey() if card["state"] == "ready" else None)
    parts.hooks.add(Recall(search, parts.conversations))
    parts.registry.add_core(tools.tool(Facts(parts.clock), search, documents))
    parts.commands.add_later(load_commands)
    parts.shell.add_section(frames.AI_SERVICES, __name__ + ".pages.services_section")
    parts.shell.add_section(frames.FILES, __name__ + ".pages.files_section")
    listing = __name__ + ".pages.listing"
    parts.shell.add_app(frames.App("memory", "Memory", icons.BOOK, theme.SLATE, listing))
    parts.lan.add_tab("memory", __name__ + ".web")
    parts.serve("search index", indexer.run())
    parts.serve("memory consolidation", idle.run())
