"""app_design: what a model needs to write an app that looks and feels like the rest."""

from typing import TYPE_CHECKING

from tools_registry import schema
from tools_registry.tool import READ, Action, Tool

if TYPE_CHECKING:
    from agent.turn import Turn
    from apps.runtime.supervisor import Supervisor
    from system.shapes import JsonIn, JsonOut


def tool(apps: Supervisor) -> Tool:
    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        from firmware.features.app_making import design

        return design.look_up(apps, arguments)

    return Tool(
        "app_design",
        "How to write an app. reference is the claw API; catalog lists templates and guides.",
        schema.record(
            "action",
            action=schema.choice("reference", "catalog", "template", "guide", "tokens", "checks"),
            name=schema.string("A template, a guide, or a topic of the reference"),
            offset=schema.integer(0, 100, "tokens: next_offset"),
        ),
        lambda arguments: Action(READ, "Read how to write an app"),
        run,
    )
