"""Lets the agent, and the owner's computer, write, check and script apps."""

from typing import TYPE_CHECKING

from firmware.features.app_making import plan_commands
from firmware.features.app_making import source_commands as app_files
from firmware.features.app_making.gate import VerificationGate
from firmware.features.app_making.plans import Plans
from firmware.features.app_making.sources import Sources
from firmware.features.app_making.tools import control as app_control
from firmware.features.app_making.tools import design as app_design
from firmware.features.app_making.tools import inspect as ui_inspect
from firmware.features.app_making.tools import source as app_source
from firmware.features.scripts.scripts import Scripts
from tools_registry.tool import Group
from ui import frames

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    apps = parts.apps
    sources = Sources(apps)
    parts.plans = Plans(parts.conversations, parts.agent)

    tools = app_source.tools(sources, parts.plans) + [app_design.tool(apps), ui_inspect.tool(apps)]
    summary = "make, change, run or delete apps and games"
    parts.registry.add_group(Group("apps", summary, tools + app_control.tools(apps)))

    gate = VerificationGate(apps)
    parts.hooks.add(gate)
    parts.events.subscribe(gate.on_event)
    parts.events.subscribe(sources.on_event)
    parts.offer(sources)
    plan_commands.attach(parts.serial, parts.plans)
    app_files.attach(parts.serial, apps, sources, parts.feature(Scripts))
    parts.shell.add_section(frames.CHAT, __name__ + ".pages.plan_card")
