"""What a run without the screen may be given, and what its source shows that it needs."""

from typing import TYPE_CHECKING

from apps.runtime.permissions import wording
from system import text
from system.errors import Failure
from tools_registry.grants import TOOL

if TYPE_CHECKING:
    from apps.runtime.service import Service
    from tools_registry.registry import Registry

# These write or start code, or hand work to the agent, which would outlast the app's permissions.
_CODE = ("app_", "script_", "ui_", "skill_", "install_skill")
_WORK = ("load_tools", "schedule", "spawn", "subagent")
_CAMERA = ("camera_",)  # claw.camera asks in each run, and only the app on the screen.
_CALL = "tools.call("


def is_barred(tool: str) -> bool:
    """To apps and scripts, whatever they were allowed."""
    return tool.startswith(_CODE + _WORK + _CAMERA)


def check_permissions(
    permissions: list[str], services: dict[str, Service], registry: Registry
) -> None:
    """Refuses one that could never work, so that nobody is asked for it."""
    for permission in permissions:
        kind, _, scope = permission.partition(":")
        tool = scope.partition(" ")[0] if permission.startswith(TOOL) else ""
        if is_barred(tool) or (kind in services and services[kind].asks) or kind == "camera":
            reason = "is barred to apps and scripts" if tool else "needs the screen"
            raise Failure("denied", f"the permission {permission} {reason}.", "Do without it.")
        if tool:
            registry.require(tool)
        elif not (wording(permission, services) or permission in services):
            unknown = f"there is no permission {text.one_line(permission, 64)}."
            raise Failure("bad_arguments", unknown, "Each is http:HOST or tool:NAME.")
        if registry.is_service_off(kind):
            raise Failure("switched_off", f"the owner has switched {kind} off. Tell the user.")


def missing(source: str, permissions: list[str], services: dict[str, Service]) -> list[str]:
    """The permissions that the source plainly calls for, and lacks. It cannot see them all."""
    code = "\n".join([line for line in source.split("\n") if not line.lstrip().startswith("#")])
    needed = {
        permission
        for name, service in services.items()
        for call, permission in service.needs.items()
        if f"claw.{name}.{call}" in code
    }
    for after in code.split(_CALL)[1:]:
        after = after[:80].lstrip()
        if after[:1] in ('"', "'"):
            needed.add(TOOL + after[1:].partition(after[0])[0])
    held = [each.partition(" ")[0] if each.startswith(TOOL) else each for each in permissions]
    held += ["http:HOST" for each in permissions if each.startswith("http:")]
    return sorted(each for each in needed if each not in held)
