"""Python without a screen, in a VM of its own."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.features.scripts.scripts import Scripts
    from firmware.parts import Parts
    from tools_registry.tool import Group


def attach(parts: Parts) -> Scripts:
    from channels.events import REVOKED
    from firmware.features.scripts.scripts import Scripts

    def group() -> Group:
        from firmware.features.scripts import tools

        return tools.group(scripts, check)

    def check(permissions: list[str]) -> None:
        from apps.runtime.needs import check_permissions

        check_permissions(permissions, parts.apps.services, parts.registry)

    scripts = Scripts(parts.apps, parts.card)
    parts.apps.background = scripts.jobs
    parts.registry.add_group_when_needed("scripts", group)
    parts.events.on(REVOKED, lambda person: scripts.jobs.stop_those_of(person["id"]))
    return scripts
