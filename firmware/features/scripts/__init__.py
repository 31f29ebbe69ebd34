"""Python without a screen, in a VM of its own."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    from firmware.features.scripts import tools
    from firmware.features.scripts.scripts import Scripts

    scripts = parts.scripts = Scripts(parts.apps)
    parts.apps.make_room, parts.apps.on_vm_freed = scripts.jobs.make_room, scripts.jobs.on_vm_freed
    parts.registry.add_group(tools.group(scripts))
