"""What an app may do past its screen and its state. Only a person adds to that."""

from typing import TYPE_CHECKING

from apps.runtime import records
from apps.runtime.library import AppInfo
from system.errors import Failure
from tools_registry.consent import ALWAYS, DENY
from tools_registry.grants import TOOL, covers

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from apps.runtime.service import Service
    from tools_registry.consent import Consent
    from ui.shell import Shell

MAX_REFUSALS = 3  # After these a run is refused without asking.
MAX_PERMISSION_CHARS = 120


class Denied(Failure):
    """A refusal, which the app gets as claw.PermissionError."""

    def __init__(self, sentence: str) -> None:
        super().__init__("denied", sentence)


def wording(permission: str, services: dict[str, Service]) -> str:
    """Completes "This app wants to ...". Empty if there is no such permission."""
    kind, _, scope = permission.partition(":")
    if len(permission) > MAX_PERMISSION_CHARS:
        return ""
    if kind == "http" and scope:
        return f"exchange data with {scope}"
    if permission.startswith(TOOL) and scope:
        tool, _, part = scope.partition(" ")
        return f"use the tool {tool}" + (f" ({part})" if part else "")
    return services[permission].asks if permission in services else ""


class ScriptPermissions:
    """The permissions of a run that nobody watches: those that its caller vouches for.

    A call that an app would be asked about each time needs one that names just that call's scope.
    A scheduled app has its `own` too.
    """

    def __init__(self, granted: list[str], own: "AppPermissions | None" = None) -> None:
        self._granted = granted
        self._own = own

    async def require(self, run: Run, permission: str, once: str) -> None:
        if permission in self._granted or (not once and covers(self._granted, permission)):
            return
        if not self._own:
            raise Denied(f"this script does not have the permission {permission}")
        if once or not covers(self._own.granted, permission):
            raise Denied(
                f"nobody is here to allow {permission}. List it in the app's header, "
                "and resume the job, which asks for it"
            )


class AppPermissions:
    """A stored app's permissions. They last until its source changes, or a person revokes them."""

    def __init__(
        self, name: str, source: bytes, services: dict[str, Service], consent: Consent, shell: Shell
    ) -> None:
        self._app = AppInfo(name, source)
        self._record = records.Record(name)
        self._digest = records.digest(source)
        self._services = services
        self._consent = consent
        self._shell = shell
        self._refused: list[str] = []
        self._refusals = 0
        self.declared = [each for each in self._app.permissions if self.wording(each)]
        self.granted = self._record.grants(self._digest)

    def wording(self, permission: str) -> str:
        return wording(permission, self._services)

    def grant(self, permissions: list[str], by: str) -> None:
        if new := self._add(permissions):
            self._note([self.wording(each) for each in new], ALWAYS, by)

    def revoke(self, permission: str, by: str) -> None:
        self._store([each for each in self.granted if each != permission])
        self._note([self.wording(permission) or permission], DENY, by)

    def are_for(self, source: bytes) -> bool:
        return records.digest(source) == self._digest

    async def require(self, run: Run, permission: str, once: str) -> None:
        if covers(self.granted, permission) and not once:
            return
        permission = covers(self.declared, permission) or permission
        if not self.wording(permission):
            raise Denied(f"{permission[:MAX_PERMISSION_CHARS]} cannot be allowed")
        if permission not in self._refused and self._refusals < MAX_REFUSALS:
            settled = self.granted + self._refused + [permission]
            wanted = [permission] + [each for each in self.declared if each not in settled]
            if await self._is_allowed(run, [permission] if once else wanted, once):
                return
        raise Denied(f"the permission {permission} was refused")

    async def _is_allowed(self, run: Run, wanted: list[str], once: str) -> bool:
        from apps.runtime.screens.consent import PermissionQuestion

        wishes = [once] if once else [self.wording(each) for each in wanted]
        run.set_asking(wanted)
        answer, _ = await self._consent.ask(
            PermissionQuestion(self._shell, self._app, run.is_shown, wishes, bool(once))
        )
        run.set_asking(None)
        if answer == DENY:
            self._refusals += 1
            self._refused += [] if once else wanted
        elif answer == ALWAYS:
            self._add(wanted)
        return answer != DENY

    def _add(self, permissions: list[str]) -> list[str]:
        """Returns those that were not granted yet."""
        if new := [each for each in permissions if each not in self.granted]:
            self._store(self.granted + new)
        return new

    def _store(self, granted: list[str]) -> None:
        self._record.set_grants(self._digest, granted)
        self.granted = self._record.grants(self._digest)

    def _note(self, wishes: list[str], decision: str, by: str) -> None:
        action = records.permission_action(self._app.name, wishes)
        self._consent.audit.record(records.AUDITED_AS, action, decision, by, session_id=0)
