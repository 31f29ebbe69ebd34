"""Takes signed apps, from any carrier. One that is new waits until a person has seen it.

While it waits it is only a package in the closed system folder, so nothing can run it.
"""

import asyncio
from typing import TYPE_CHECKING, Any

from apps.runtime import library
from apps.runtime.permissions import wording
from system import files, signed
from system.errors import Failure
from system.stored import SYSTEM
from tools_registry.tool import WRITE, Action, ToolError

if TYPE_CHECKING:
    from firmware.parts import Parts

FORMAT = 1
MAX_PACKAGE_BYTES = 192 * 1024  # Escaped twice, a source may grow to some times its size.
MAX_WAITING = 4
MAX_NAMES = 256
INCOMING = SYSTEM + "/incoming"
_PATH = SYSTEM + "/packages.json"
_WHAT = "The app package"


class Package:
    """Only a good signature makes one."""

    def __init__(self, data: bytes, parts: Parts) -> None:
        if len(data) > MAX_PACKAGE_BYTES:
            raise Failure("too_large", f"A package has at most {MAX_PACKAGE_BYTES:,} bytes.")
        fields, self.signer = signed.verified(data, "apps", _WHAT)
        signed.require(fields, _WHAT, name=str, source=str, issued=int, device=str)
        if fields["device"].lower() not in ("", parts.board.mac.lower()):
            raise Failure("wrong_device", f"{_WHAT} was signed for another device.")
        if not library.is_name(fields["name"]):
            raise Failure("bad_name", "An app's name is 1 to 32 of a-z, 0-9, _ and -.")
        self.name: str = fields["name"]
        self.source: str = fields["source"]
        self.issued: int = fields["issued"]
        info = library.AppInfo(self.name, self.source.encode()[: library.MAX_HEADER_BYTES])
        self.title = info.title
        self.permissions = [each for each in info.permissions if wording(each, parts.apps.services)]
        self.wishes = [wording(each, parts.apps.services) for each in self.permissions]


class Packages:
    """Each change is a `packages_changed` event."""

    max_bytes = MAX_PACKAGE_BYTES

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._lock = asyncio.Lock()

    def waiting(self) -> list[str]:
        return files.names(INCOMING) if files.exists(INCOMING) else []

    def read(self, name: str) -> Package:
        """Checked afresh, as its key may have been revoked since it came."""
        with open(f"{INCOMING}/{name}", "rb") as file:
            return Package(file.read(), self._parts)

    async def install(self, data: bytes, by: str) -> dict[str, Any]:
        """Raises Failure. The result's `state` is "installed", or "waiting" for a person."""
        async with self._lock:
            package = Package(data, self._parts)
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
        self._parts.events.emit("packages_changed", {"name": name, "state": state})
        return {"name": name, "state": state, "permissions": package.permissions}

    async def accept(self, package: Package) -> None:
        """`package` is the one that the person saw, which a later one must not replace."""
        async with self._lock:
            name = package.name
            if name not in self.waiting() or self.read(name).issued != package.issued:
                raise Failure("replaced", f"Another {name} has been pushed since. Look again.")
            await self._store(package, "person")
            _note(name, issued=package.issued, is_known=True)
        self._parts.events.emit("packages_changed", {"name": name, "state": "installed"})

    def discard(self, name: str) -> None:
        files.remove(f"{INCOMING}/{name}")
        self._parts.events.emit("packages_changed", {"name": name, "state": "discarded"})

    def forget(self, name: str) -> None:
        """The app was deleted, so the next of its name is a stranger."""
        if last := _history().get(name):
            _note(name, issued=last["issued"], is_known=False)

    def _has_all_it_asks(self, package: Package) -> bool:
        apps = self._parts.apps
        if not apps.library.exists(package.name):
            return False
        granted = apps.permissions(package.name).granted
        return all(each in granted for each in package.permissions)

    async def _hold(self, package: Package, data: bytes) -> None:
        if len([name for name in self.waiting() if name != package.name]) >= MAX_WAITING:
            raise Failure("too_many", f"{MAX_WAITING} apps wait already, in Settings > Updates.")
        try:
            problem = await self._parts.apps.check_syntax(package.source.encode())
        except ToolError as error:
            raise _rejected(error)
        if problem:
            raise Failure("syntax_error", f"Line {problem['line']}: {problem['error']}")
        files.make_folders(INCOMING)
        files.write_atomic(f"{INCOMING}/{package.name}", data)

    async def _store(self, package: Package, by: str) -> None:
        parts, name = self._parts, package.name
        try:
            await parts.app_sources.install(name, package.source)
        except ToolError as error:
            raise _rejected(error)
        action = Action(WRITE, f"Install the app {name}, signed by {package.signer}")
        parts.audit.record("app_push", action, "once", by, session_id=0)
        parts.apps.permissions(name).grant(package.permissions, by)
        files.remove(f"{INCOMING}/{name}")


def _history() -> dict[str, dict[str, Any]]:
    return dict((files.load_or_set_aside(_PATH, FORMAT) or {}).get("apps", {}))


def _note(name: str, **last: Any) -> None:
    files.save_record(_PATH, FORMAT, {"apps": _history() | {name: last}})


def _rejected(error: ToolError) -> Failure:
    return error
