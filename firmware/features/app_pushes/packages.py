"""Signed apps, from any carrier. One that is new waits until a person has seen it.

While it waits it is only a package in the closed system folder, so nothing can run it.
"""

import asyncio
from typing import TYPE_CHECKING, TypedDict

from apps.runtime import library
from apps.runtime.permissions import wording
from firmware.features.app_pushes.declared import HISTORY, PACKAGES_CHANGED
from system import files, signed
from system.errors import Failure
from system.stored import SYSTEM
from tools_registry.tool import WRITE, Action

if TYPE_CHECKING:
    from apps.runtime.supervisor import Supervisor
    from firmware.features.app_making.sources import AppSources
    from system.events import Events
    from tools_registry.audit import Audit

    class LastPush(TypedDict, total=False):
        issued: int
        is_known: bool  # A person has accepted an app of this name.


MAX_PACKAGE_BYTES = 192 * 1024  # Escaped twice, a source may grow to some times its size.
MAX_WAITING = 4
MAX_NAMES = 256
INCOMING = SYSTEM + "/incoming"
_WHAT = "The app package"


class Package:
    """An app and who signed it. Only a good signature makes one."""

    def __init__(self, data: bytes, mac: str, apps: Supervisor) -> None:
        if len(data) > MAX_PACKAGE_BYTES:
            raise Failure("too_large", f"A package has at most {MAX_PACKAGE_BYTES:,} bytes.")
        fields, self.signer = signed.verified(data, "apps", _WHAT)
        signed.require(fields, _WHAT, name=str, source=str, issued=int, device=str)
        if fields["device"].lower() not in ("", mac.lower()):
            raise Failure("wrong_device", f"{_WHAT} was signed for another device.")
        if not library.is_name(fields["name"]):
            raise Failure("bad_name", "An app's name is 1 to 32 of a-z, 0-9, _ and -.")
        self.name: str = fields["name"]
        self.source: str = fields["source"]
        self.issued: int = fields["issued"]
        info = library.AppInfo(self.name, self.source.encode()[: library.MAX_HEADER_BYTES])
        self.title = info.title
        self.permissions = [each for each in info.permissions if wording(each, apps.services)]
        self.wishes = [wording(each, apps.services) for each in self.permissions]


class Packages:
    """The pushed apps. Each change is a PACKAGES_CHANGED event."""

    max_bytes = MAX_PACKAGE_BYTES

    def __init__(
        self, apps: Supervisor, sources: AppSources, audit: Audit, events: Events, mac: str
    ) -> None:
        self._apps = apps
        self._sources = sources
        self._audit = audit
        self._events = events
        self._mac = mac
        self._lock = asyncio.Lock()

    def waiting(self) -> list[str]:
        return files.names(INCOMING) if files.exists(INCOMING) else []

    def read(self, name: str) -> Package:
        """Checked afresh, as its key may have been revoked since it came."""
        with open(f"{INCOMING}/{name}", "rb") as file:
            return Package(file.read(), self._mac, self._apps)

    async def install(self, data: bytes, by: str) -> dict[str, object]:
        """Raises Failure. The result's `state` is "installed", or "waiting" for a person."""
        async with self._lock:
            package = Package(data, self._mac, self._apps)
            name, history = package.name, _history()
            last = history.get(name, {})
            if package.issued <= last.get("issued", -1):
                raise Failure("replayed", f"The device has had this {name}, or a later one.")
            if not last and len(history) >= MAX_NAMES:
                raise Failure("too_many", f"At most {MAX_NAMES} different apps can be pushed.")
            is_covered = last.get("is_known") and self._has_all_it_asks(package)
            await (self._store(package, by) if is_covered else self._hold(package, data))
            _note(name, issued=package.issued, is_known=bool(last.get("is_known")))
        state = "installed" if is_covered else "waiting"
        self._events.emit(PACKAGES_CHANGED, {"name": name, "state": state})
        return {"name": name, "state": state, "permissions": package.permissions}

    async def accept(self, package: Package) -> None:
        """`package` is the one that the person saw, which a later one must not replace."""
        async with self._lock:
            name = package.name
            if name not in self.waiting() or self.read(name).issued != package.issued:
                raise Failure("replaced", f"Another {name} has been pushed since. Look again.")
            await self._store(package, "person")
            _note(name, issued=package.issued, is_known=True)
        self._events.emit(PACKAGES_CHANGED, {"name": name, "state": "installed"})

    def discard(self, name: str) -> None:
        files.remove(f"{INCOMING}/{name}")
        self._events.emit(PACKAGES_CHANGED, {"name": name, "state": "discarded"})

    def forget(self, name: str) -> None:
        """The app was deleted, so the next of its name is a stranger."""
        if last := _history().get(name):
            _note(name, issued=last["issued"], is_known=False)

    def _has_all_it_asks(self, package: Package) -> bool:
        if not self._apps.library.exists(package.name):
            return False
        granted = self._apps.permissions(package.name).granted
        return all(each in granted for each in package.permissions)

    async def _hold(self, package: Package, data: bytes) -> None:
        if len([name for name in self.waiting() if name != package.name]) >= MAX_WAITING:
            raise Failure("too_many", f"{MAX_WAITING} apps wait already, in Settings > Updates.")
        if problem := await self._apps.check_syntax(package.source.encode()):
            error, line = problem
            raise Failure("syntax_error", f"Line {line}: {error}")
        files.make_folders(INCOMING)
        files.require_room(len(data))
        files.write_atomic(f"{INCOMING}/{package.name}", data)

    async def _store(self, package: Package, by: str) -> None:
        name = package.name
        await self._sources.install(name, package.source)
        action = Action(WRITE, f"Install the app {name}, signed by {package.signer}", receipt="")
        self._audit.record("app_push", action, "once", by, session_id=0)
        self._apps.permissions(name).grant(package.permissions, by)
        files.remove(f"{INCOMING}/{name}")


def _history() -> dict[str, LastPush]:
    return dict(HISTORY.load().get("apps", {}))


def _note(name: str, issued: int, is_known: bool) -> None:
    HISTORY.save({"apps": _history() | {name: {"issued": issued, "is_known": is_known}}})
