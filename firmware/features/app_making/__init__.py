"""The making of apps: how the agent, and the owner's computer, plan, write and check them."""

from typing import TYPE_CHECKING

from firmware.features.app_making import declared as declared

if TYPE_CHECKING:
    from firmware.features.app_making.plans import Plans
    from firmware.parts import Parts
    from tools_registry.commands import Command
    from tools_registry.tool import Group


def attach(parts: Parts) -> Plans:
    from agent.events import TURN_FINISHED
    from apps.runtime.events import APP_DELETED
    from firmware.features.app_making.gate import VerificationGate
    from firmware.features.app_making.plans import Plans
    from firmware.features.app_making.sources import AppSources
    from firmware.features.scripts.scripts import Scripts
    from ui import frames

    def group() -> Group:
        from firmware.features.app_making import tools

        return tools.group(apps, plans, sources, parts.camera)

    apps, events = parts.apps, parts.events
    plans = Plans(parts.conversations, parts.agent, events)
    sources, gate = AppSources(apps), VerificationGate(apps)

    def load_commands() -> list[Command]:
        from firmware.features.app_making.commands import making_commands

        return making_commands(apps, plans, sources, parts.feature(Scripts))

    parts.registry.add_group_when_needed("apps", group)
    parts.commands.add_later(load_commands)
    parts.hooks.add(gate)
    parts.lan.add_tab("plans", __name__ + ".web")
    parts.shell.add_section(frames.CHAT, __name__ + ".pages.plan_card")
    events.on(TURN_FINISHED, gate.end_trial_run)
    events.on(APP_DELETED, lambda app: sources.forget_previous(app["name"]))
    events.on(APP_DELETED, lambda app: plans.forget(app["name"]))
    parts.offer(sources)
    return plans
