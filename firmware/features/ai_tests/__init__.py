"""AI Tests: the model's probes and its token usage."""

from typing import TYPE_CHECKING

from firmware.features.ai_tests import declared as declared

if TYPE_CHECKING:
    from firmware.features.ai_tests.probes import Probes
    from firmware.parts import Parts
    from tools_registry.commands import Command


def attach(parts: Parts) -> Probes:
    from firmware.features.ai_tests.probes import Probes
    from firmware.features.ai_tests.usage import Usage
    from ui import frames, icons, theme

    def load_commands() -> list[Command]:
        from firmware.features.ai_tests.commands import probe_commands

        return probe_commands(probes, usage)

    probes = Probes(parts.model, parts.agent, parts.events, parts.registry.specs)
    usage = Usage(parts.agent, parts.events)
    parts.offer(usage)
    parts.hooks.add(usage)
    parts.model.on_reply = usage.add
    parts.commands.add_later(load_commands)
    page = __name__ + ".pages.ai_tests"
    parts.shell.add_app(frames.App("ai_tests", "AI Tests", icons.GAUGE, theme.MAGENTA, page))
    parts.shell.add_section(frames.AI_SERVICES, __name__ + ".pages.services_section")
    return probes
