"""Python without a screen, in a VM of its own."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.features.scripts.scripts import Scripts
    from firmware.parts import Parts


def attach(parts: Parts) -> Scripts:
    from channels.events import REVOKED
    from firmware.features.scripts import tools
    from firmware.features.scripts.scripts import Scripts

    scripts = Scripts(parts.apps)
    parts.apps.background = scripts.jobs
    parts.registry.add_group(tools.group(scripts))
    parts.events.on(REVOKED, lambda person: scripts.jobs.stop_those_of(person["id"]))
    return scripts
