"""A skill that the registry lists but GitHub keeps, and how its folder is fetched.

The registry's pointer names an archive of the whole repository, which is seldom small enough.
So the one folder is listed through GitHub's API, at the commit that the registry scanned.
"""

from typing import TYPE_CHECKING

from firmware.features.skills import archive, downloads
from firmware.features.skills.downloads import field, member
from system import files, text, zip_folder
from system.errors import Failure
from system.net import parse_url
from system.net.url import MAX_URL_BYTES, escaped

if TYPE_CHECKING:
    from system.net import HttpClient
    from system.net.response import Response

ORIGINS = ("https://api.github.com", "https://raw.githubusercontent.com")
_COMMIT_DIGITS = 40


class Kept:
    """The files of a folder there. `found` has the path, the size and the address of each."""

    def __init__(
        self, http: HttpClient, found: list[tuple[str, int, str]], origins: tuple[str, ...]
    ) -> None:
        self._http, self._found, self._origins = http, found, origins
        self.name = ""
        self.sizes = [(path, size) for path, size, _ in found]

    async def write(self, paths: list[str], folder: str) -> None:
        for path, size, address in self._found:
            if path in paths and await self._fetch(address, f"{folder}/{path}", size) != size:
                raise Failure("bad_source", f"“{path}” came cut short, or too long.")

    async def _fetch(self, address: str, path: str, most: int) -> int:
        async def save(response: Response) -> int:
            size = 0
            with open(path, "wb") as file:
                while (piece := await response.read()) and (size := size + len(piece)) <= most:
                    file.write(piece)
            return size

        files.make_folders(path.rpartition("/")[0])
        files.claim(path, most)
        return await downloads.follow(self._http, address, save, self._origins, downloads.LONG_MS)


async def listed(http: HttpClient, pointer: object, registry: str) -> Kept:
    """Asks only GitHub or the registry itself, whatever the pointer or a listing names."""
    origins = ORIGINS + (parse_url(registry).origin,)
    api, commit = parse_url(field(pointer, "archiveUrl")).origin, field(pointer, "commit")
    repo, root = field(pointer, "repo"), field(pointer, "path").strip("/")
    if len(commit) != _COMMIT_DIGITS or commit.strip("0123456789abcdef") or repo.count("/") != 1:
        raise Failure("bad_source", "the registry's pointer names no commit of a repository.")
    contents = zip_folder.safe_path(f"repos/{repo}/contents/{root}".rstrip("/").encode())
    found = await _files(http, f"{api}/{_escaped_path(contents)}", commit, origins)
    return Kept(http, found, origins)


async def _files(
    http: HttpClient, contents: str, commit: str, origins: tuple[str, ...]
) -> list[tuple[str, int, str]]:
    """The path, size and address of each that is not hidden."""
    found, folders, count = [], [""], 0
    while folders:
        folder = folders.pop()
        address = f"{contents}/{_escaped_path(folder)}".rstrip("/") + "?ref=" + commit
        data = await downloads.get(http, address, downloads.MAX_JSON_BYTES, origins)
        entries = downloads.parsed(data)
        if not isinstance(entries, list):
            raise Failure("bad_source", "the registry's pointer names no folder on GitHub.")
        count += len(entries)
        if count > archive.MAX_MEMBERS:
            raise Failure("too_large", f"its folder has over {archive.MAX_MEMBERS} members.")
        for entry in entries:
            path = zip_folder.safe_path((folder + field(entry, "name")).encode())
            kind, size = field(entry, "type"), member(entry, "size")
            source = field(entry, "download_url", MAX_URL_BYTES)
            if zip_folder.is_litter(path):
                continue
            if kind == "dir":
                folders.append(path + "/")
            elif kind == "file" and source and isinstance(size, int) and size >= 0:
                found.append((path, size, source))
            else:
                raise Failure("bad_source", f"“{text.one_line(path, 80)}” is a link, not a file.")
    return found


def _escaped_path(path: str) -> str:
    return "/".join([escaped(part) for part in path.split("/")])
