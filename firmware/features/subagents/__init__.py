"""Subagents, and the way back for a result that comes after its turn."""

from typing import TYPE_CHECKING

from firmware.features.subagents import declared as declared

if TYPE_CHECKING:
    from firmware.parts import Parts
    from tools_registry.tool import Group


def attach(parts: Parts) -> None:
    from agent.loop import Loop
    from firmware.features.subagents.subagents import Subagents

    def group() -> Group:
        from firmware.features.subagents import tools

        return tools.group(subagents)

    loop = Loop(parts.model, parts.registry, parts.hooks)
    subagents = Subagents(loop, parts.conversations, parts.events, parts.delivery, parts.dispatcher)
    parts.registry.add_group_when_needed("agents", group)
    parts.activity.add_background(
        lambda: [each.run for each in subagents.running()], declared.SUBAGENT_FINISHED
    )
