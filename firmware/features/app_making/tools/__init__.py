"""The tools with which a model makes and checks apps."""

from typing import TYPE_CHECKING

from firmware.features.app_making.tools import control, inspect, source
from tools_registry import schema
from tools_registry.tool import READ, Action, Group, Tool

if TYPE_CHECKING:
    from agent.turn import Turn
    from apps.runtime.supervisor import Supervisor
    from drivers.camera.broker import Camera
    from firmware.features.app_making.plans import Plans
    from firmware.features.app_making.sources import AppSources
    from system.shapes import JsonIn, JsonOut


def group(apps: Supervisor, plans: Plans, sources: AppSources, camera: Camera) -> Group:
    tools = source.tools(sources, plans) + [_design(apps), inspect.tool(apps, camera)]
    tools += control.tools(apps)
    return Group("apps", "make, change, install, run or delete apps and games", tools)


def _design(apps: Supervisor) -> Tool:
    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        from firmware.features.app_making import design

        return design.look_up(apps.services, arguments)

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
