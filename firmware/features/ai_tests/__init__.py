"""The model's probes and its token usage."""

from typing import TYPE_CHECKING

from firmware.features.ai_tests import commands as probe_messages
from firmware.features.ai_tests.probes import Probes
from firmware.features.ai_tests.usage import Usage
from ui import frames, icons, theme

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    parts.usage = Usage(parts.agent, parts.events)
    parts.hooks.add(parts.usage)
    parts.model.on_reply = parts.usage.add
    parts.probes = Probes(parts.model, parts.agent, parts.events, parts.registry.specs)
    probe_messages.attach(parts.serial, parts.probes, parts.usage)
    parts.shell.add_app(
        frames.App("ai_tests", "AI Tests", icons.GAUGE, theme.MAGENTA, __name__ + ".pages.ai_tests")
    )
    parts.shell.add_section(frames.AI_SERVICES, __name__ + ".pages.services_section")
