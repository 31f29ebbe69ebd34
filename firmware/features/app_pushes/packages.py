"""Signed apps, from any carrier. One that is new waits until a person has seen it.

While it waits it is only a package in the closed system folder, so nothing can run it.
"""

import asyncio
import binascii
from typing import TYPE_CHECKING, Callable, TypedDict

from apps.runtime import library
from firmware.features.app_pushes.declared import HISTORY, PACKAGES_CHANGED
from system import files, signed
from system.errors import Failure
from system.stored import SYSTEM

if TYPE_CHECKING:
    from firmware.features.app_pushes.installer import Installer
    from firmware.features.app_pushes.package import Package
    from system.events import Events

    class LastPush(TypedDict, total=False):
        issued: int
        is_known: bool  # A person has accepted an app of this name.


MAX_SIGNED_BYTES = 192 * 1024  # Escaped twice, a source may grow to some times its size.
MAX_WAITING = 4
MAX_NAMES = 256
INCOMING = SYSTEM + "/incoming"
_WHAT = "The app package"


class Packages:
    """The pushed apps. Each change is a PACKAGES_CHANGED event."""

    max_bytes = MAX_SIGNED_BYTES

    def __init__(self, make_installer: Callable[[], Installer], events: Events, mac: str) -> None:
        self._make_installer = make_installer
        self._installer: Installer | None = None
        self._events = events
        self._mac = mac
        self._lock = asyncio.Lock()

    @property
    def installer(self) -> Installer:
        """It is imported at its first use."""
        self._installer = self._installer or self._make_installer()
        return self._installer

    def waiting(self) -> list[str]:
        return files.names(INCOMING) if files.exists(INCOMING) else []

    def read(self, name: str) -> tuple[Package, int]:
        """With when it was issued. Checked afresh, as its key may have been revoked since."""
        with open(f"{INCOMING}/{name}", "rb") as file:
            return self._verified(file.read())

    async def install(self, data: bytes, by: str) -> dict[str, object]:
        """Raises Failure. The result's `state` is "installed", or "waiting" for a person."""
        async with self._lock:
            package, issued = self._verified(data)
            name, history = package.name, _history()
            last = history.get(name, {})
            if issued <= last.get("issued", -1):
                raise Failure("replayed", f"The device has had this {name}, or a later one.")
            if not last and len(history) >= MAX_NAMES:
                raise Failure("too_many", f"At most {MAX_NAMES} different apps can be pushed.")
            await self.installer.check(package)
            is_covered = last.get("is_known") and self._has_all_it_asks(package)
            if is_covered:
                await self._store(package, by)
            else:
                self._hold(name, data)
            _note(name, issued, is_known=bool(last.get("is_known")))
        state = "installed" if is_covered else "waiting"
        self._events.emit(PACKAGES_CHANGED, {"name": name, "state": state})
        return {"name": name, "state": state, "permissions": package.permissions}

    async def accept(self, package: Package, issued: int) -> None:
        """`package` is the one that the person saw, which a later one must not replace."""
        async with self._lock:
            name = package.name
            if name not in self.waiting() or self.read(name)[1] != issued:
                raise Failure("replaced", f"Another {name} has been pushed since. Look again.")
            await self._store(package, "person")
            _note(name, issued, is_known=True)
        self._events.emit(PACKAGES_CHANGED, {"name": name, "state": "installed"})

    def discard(self, name: str) -> None:
        files.remove(f"{INCOMING}/{name}")
        self._events.emit(PACKAGES_CHANGED, {"name": name, "state": "discarded"})

    def forget(self, name: str) -> None:
        """The app was deleted, so the next of its name is a stranger."""
        if last := _history().get(name):
            _note(name, last["issued"], is_known=False)

    def _verified(self, data: bytes) -> tuple[Package, int]:
        if len(data) > MAX_SIGNED_BYTES:
            raise Failure("too_large", f"A package has at most {MAX_SIGNED_BYTES:,} bytes.")
        fields, signer = signed.verified(data, "apps", _WHAT)
        kind = "archive" if "archive" in fields else "source"
        signed.require(fields, _WHAT, name=str, issued=int, device=str, **{kind: str})
        if fields["device"].lower() not in ("", self._mac.lower()):
            raise Failure("wrong_device", f"{_WHAT} was signed for another device.")
        if not library.is_name(name := fields["name"]):
            raise Failure("bad_name", "An app's name is 1 to 32 of a-z, 0-9, _ and -.")
        content = fields[kind].encode()
        try:
            content = binascii.a2b_base64(content) if kind == "archive" else content
        except ValueError:
            raise Failure("malformed", f"{_WHAT} has an archive that is not base64.")
        package = self.installer.open(content, name + ".py", name)
        package.signer = signer
        return package, fields["issued"]

    def _has_all_it_asks(self, package: Package) -> bool:
        review = self.installer.review(package)
        return bool(review["replaces"]) and not any(w["is_new"] for w in review["permissions"])

    def _hold(self, name: str, data: bytes) -> None:
        if len([other for other in self.waiting() if other != name]) >= MAX_WAITING:
            raise Failure("too_many", f"{MAX_WAITING} apps wait already, in Settings > Updates.")
        files.make_folders(INCOMING)
        files.require_room(len(data))
        files.write_atomic(f"{INCOMING}/{name}", data)

    async def _store(self, package: Package, by: str) -> None:
        await self.installer.install(package, by)
        files.remove(f"{INCOMING}/{package.name}")


def _history() -> dict[str, LastPush]:
    return dict(HISTORY.load().get("apps", {}))


def _note(name: str, issued: int, is_known: bool) -> None:
    HISTORY.save({"apps": _history() | {name: {"issued": issued, "is_known": is_known}}})
