"""Reads a package from where it is, says what it would change, and installs it."""

import asyncio
from typing import TYPE_CHECKING, TypedDict

from apps.runtime import app_files, digests, library
from apps.runtime.app_files import MAIN
from firmware.features.app_pushes.declared import MAX_PACKAGE_BYTES
from firmware.features.app_pushes.package import Package, check_size
from system import files, folders
from system.card import ROOT
from system.errors import Failure
from system.net import parse_url, redirects
from tools_registry.grants import covers
from tools_registry.tool import WRITE, Action

if TYPE_CHECKING:
    from apps.runtime.supervisor import Supervisor
    from firmware.features.app_making.sources import AppSources
    from system.card import Card
    from system.net import HttpClient, Url
    from system.net.response import Response
    from tools_registry.audit import Audit
    from ui.shell import Shell

    class Wish(TypedDict):
        permission: str
        wish: str
        is_new: bool  # The app that it replaces has not been allowed this.

    class Review(TypedDict):
        name: str
        title: str
        version: str
        icon: str
        permissions: list[Wish]
        replaces: dict[str, str] | None
        files: int
        bytes: int


class Installer:
    def __init__(
        self,
        apps: Supervisor,
        sources: AppSources,
        audit: Audit,
        http: HttpClient,
        card: Card,
        shell: Shell,
    ) -> None:
        self._apps = apps
        self._library = apps.library
        self._sources = sources
        self._audit = audit
        self._http = http
        self._card = card
        self._shell = shell
        self._lock = asyncio.Lock()  # An app has one draft folder.

    def open(self, data: bytes, file_name: str, name: str = "") -> Package:
        return Package(data, file_name, self._apps.services, name)

    def load(self, path: str, file_name: str = "") -> Package:
        """The caller has checked that the path may be read."""
        if path.startswith(ROOT):
            with self._card:
                data = _read(path)
        else:
            data = _read(path)
        return self.open(data, file_name or path.rpartition("/")[2])

    async def download(self, address: str) -> Package:
        async def read(response: Response, url: Url) -> bytes:
            if response.status != 200:
                refusal = f"{url.authority} did not send it (HTTP {response.status})."
                raise Failure(f"http_{response.status}", refusal, "Check the address.")
            return await response.read_all(MAX_PACKAGE_BYTES)

        address = address.strip()
        url = parse_url(address if "://" in address else "https://" + address)
        data = await redirects.fetch(self._http, url, read)
        return self.open(data, url.path.partition("?")[0].rpartition("/")[2].replace("%20", " "))

    async def check(self, package: Package) -> None:
        """Compiles each module, so that nobody is asked about an app that cannot run."""
        for path, _ in package.sizes:
            if path.endswith(".py"):
                try:
                    await self._sources.check_syntax(library.plain(package.read(path)))
                except Failure as error:
                    is_named = len(package.sizes) > 1 and error.code != "busy"
                    raise Failure(error.code, (path + ": ") * is_named + error.message)
        await self._library.read_ahead(package.name)  # For the review.
        await asyncio.sleep_ms(0)

    def review(self, package: Package) -> Review:
        granted: list[str] = []
        replaces = None
        if self._library.exists(package.name):
            old = self._library.info(package.name)
            replaces = {"title": old.title, "version": old.version}
            try:
                granted = self._apps.permissions(package.name).granted
            except Failure:  # Too large to run, and so allowed nothing.
                pass
        return {
            "name": package.name,
            "title": package.info.title,
            "version": package.info.version,
            "icon": package.info.icon,
            "permissions": [
                {"permission": each, "wish": wish, "is_new": not covers(granted, each)}
                for each, wish in package.wishes
            ],
            "replaces": replaces,
            "files": len(package.sizes),
            "bytes": sum([size for _, size in package.sizes]),
        }

    async def install(self, package: Package, by: str, allows: bool = True) -> str:
        """After `check`. If it `allows`, the app gets what it asks for. Gives its revision."""
        name = package.name
        async with self._lock:
            was_shown = self._is_shown(name)
            if len(package.sizes) == 1 and self._is_small_file(name):
                await self._sources.install(name, package.read(MAIN).decode())
                identity = self._library.identity(name)
            else:
                identity = await self._swap(package)
            what = f"Install the app {name} {package.info.version}".rstrip()
            what += f", signed by {package.signer}" if package.signer else ""
            tool = "app_push" if package.signer else "app_install"
            self._audit.record(tool, Action(WRITE, what, receipt=""), "once", by, session_id=0)
            if allows:
                await asyncio.sleep_ms(0)
                # To what was installed, so that no other source can come by it meanwhile.
                self._apps.permissions(name, identity).grant(package.permissions, by)
        if was_shown and package.signer:  # Its author is watching, and has no cable to open it by.
            self._open_again(name)
        return library.revision(identity)

    def _is_shown(self, name: str) -> bool:
        run = self._apps.last  # One that has crashed shows that.
        return bool(run and run.name == name and self._shell.app.name == "app")

    def _open_again(self, name: str) -> None:
        """Unless the owner has gone on to something else."""
        if self._shell.app.name in ("app", self._shell.apps[0].name):
            self._shell.open("app", name)

    def _is_small_file(self, name: str) -> bool:
        """Or not there at all. Only of such an app is the previous version kept."""
        size = files.size(self._library.path(name)) or 0
        return not self._library.folder(name) and size <= library.MAX_SOURCE_BYTES

    async def _swap(self, package: Package) -> bytes:
        """Gives the identity of the new app."""
        name = package.name
        try:
            await package.unpack(draft := self._library.draft(name))
            found = await digests.in_steps(draft, [path for path, _ in package.sizes])
            await asyncio.sleep_ms(0)
            if self._apps.current and self._apps.current.name == name:
                self._apps.stop()  # Its modules are about to go.
            self._library.adopt(name)
            digests.keep(self._library.folder(name), found)
            await asyncio.sleep_ms(0)
            if files.exists(draft):
                await folders.remove_slowly(draft)
        finally:
            self._library.discard(name)
        self._sources.forget_previous(name)
        await asyncio.sleep_ms(0)
        return app_files.identity(package.read(MAIN), found)


def _read(path: str) -> bytes:
    size = files.size(path)
    if size is None or files.is_folder(path):
        raise Failure("not_found", f"There is no file {path}.")
    check_size(size)
    with open(path, "rb") as file:
        return file.read(size)
