"""An app in one file, from anyone: a .tabapp, a ZIP of its folder, or its one .py file.

It is held whole, so that what a person was shown is what is installed.
"""

import binascii
import hashlib
import io
from typing import TYPE_CHECKING

from apps.runtime import app_files, library, naming
from apps.runtime.app_files import MAIN
from apps.runtime.permissions import wording
from firmware.features.app_pushes.declared import MAX_PACKAGE_BYTES
from system import files, folders, jsontext, text, zip_folder
from system.errors import Failure
from system.pacing import Pacer

if TYPE_CHECKING:
    from apps.runtime.service import Service
    from system.zip_folder import Listing

FORMAT = 1
MAX_MEMBERS = 256  # With its folders, and what archivers add.
_MARK = "tabapp.json"
_MAX_MARK_BYTES = 4096
_BLOCK_BYTES = 8192
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")


class Package:
    """Raises Failure unless it is an app within the limits. `name` overrules its own."""

    def __init__(
        self, data: bytes, file_name: str, services: dict[str, Service], name: str = ""
    ) -> None:
        check_size(len(data))
        self._data = data
        self._archive = io.BytesIO(data)
        self._members: Listing = []
        self._source = b""
        self.signer = ""
        try:
            if data.startswith(_ZIP_STARTS):
                file_name = self._open_archive() or file_name
            else:
                self._source = _lone_source(data, file_name)
            self.name = name or naming.name_of(file_name)
            self.info = library.AppInfo(self.name, self.read(MAIN))
        except Failure as error:
            raise Failure(error.code, "That cannot be installed: " + error.message)
        self.sizes = _sizes(self._members) or [(MAIN, len(self._source))]
        wishes = [(each, wording(each, services)) for each in self.info.permissions]
        self.wishes = [(each, wish[0].upper() + wish[1:]) for each, wish in wishes if wish]
        self.permissions = [each for each, _ in self.wishes]

    async def sha256(self) -> str:
        so_far, pacer = hashlib.sha256(), Pacer()
        for start in range(0, len(self._data), _BLOCK_BYTES):
            so_far.update(memoryview(self._data)[start : start + _BLOCK_BYTES])
            await pacer.rest()
        return binascii.hexlify(so_far.digest()).decode()

    def read(self, path: str) -> bytes:
        for each, member in self._members:
            if each == path:
                return b"".join(member.blocks(self._archive, app_files.MAX_SOURCE_BYTES))
        return self._source

    async def unpack(self, folder: str) -> None:
        if self._members:
            await zip_folder.extract(self._archive, self._members, folder)
        else:
            files.write_atomic(f"{folder}/{MAIN}", self._source)

    def _open_archive(self) -> str:
        """Gives the name of the folder that the app is in, if it is in one."""
        self._members = zip_folder.listing(self._archive, MAX_MEMBERS)
        self._check_format()
        root = _root([path for path, _ in self._members])
        self._members = [
            (MAIN if path.lower() == MAIN else path, member)
            for path, member in zip_folder.under(root, self._members)
            if path != _MARK and not any(map(folders.is_hidden, path.split("/")))
        ]
        app_files.check_fits(_sizes(self._members))
        zip_folder.check_plain(self._members)
        if len(dict(self._members)) < len(self._members):  # One main.py shown, and another run.
            raise Failure("bad_archive", "it has two files of one name.")
        return root.rstrip("/").rpartition("/")[2]

    def _check_format(self) -> None:
        for path, member in self._members:
            if path == _MARK:
                try:
                    mark = self.read(_MARK) if member.size <= _MAX_MARK_BYTES else b""
                    is_newer = jsontext.loads(files.without_bom(mark))["format"] > FORMAT
                except (ValueError, KeyError, TypeError):
                    raise Failure("bad_archive", f"its {_MARK} is damaged.")
                if is_newer:
                    raise Failure("newer_format", "it needs a newer firmware. Update the device.")
                return


def check_size(size: int) -> None:
    if size > MAX_PACKAGE_BYTES:
        raise Failure("too_large", f"A package has at most {MAX_PACKAGE_BYTES:,} bytes.")


def _sizes(members: Listing) -> list[tuple[str, int]]:
    return [(path, member.size) for path, member in members]


def _root(paths: list[str]) -> str:
    roots = {path[: -len(MAIN)] for path in paths if ("/" + path.lower()).endswith("/" + MAIN)}
    if not roots:
        raise Failure("not_an_app", f"it has no {MAIN}, where an app starts.")
    top = min([root.count("/") for root in roots])
    first = [root for root in roots if root.count("/") == top]
    if len(first) > 1:
        listed = text.one_line(", ".join(sorted(first)), 120)
        raise Failure("ambiguous", f"it holds several apps ({listed}). Pack each on its own.")
    return first[0]


def _lone_source(data: bytes, file_name: str) -> bytes:
    start = files.without_bom(data[:256]).lstrip()[:1]
    if start == b"<":
        raise Failure("not_an_app", "it is a web page. Use the address of the file itself.")
    if start == b"{" and file_name.lower().endswith(".json"):
        raise Failure("not_an_app", "it is a signed push, or other JSON. Use the app's .tabapp.")
    if not start or not (start == b"#" or file_name.lower().endswith(naming.SOURCE_ENDINGS)):
        raise Failure("not_an_app", "an app needs code, in a .tabapp, .zip or .py file.")
    return library.plain(data)
