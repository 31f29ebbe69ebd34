"""A file's way from a browser to the flash or the card. The old one stays until it is whole."""

from typing import IO, TYPE_CHECKING

from channels.lan.problem import Problem
from memory import editing
from system import files
from system.card import LITTER, ROOT
from system.errors import ENOSPC
from ui.wording import size as in_words

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest
    from system.card import Card

MAX_EDITED_BYTES = 256 * 1024  # As in paths.js.


class Uploads:
    def __init__(self, card: Card, max_bytes: int) -> None:
        self._card = card
        self._max_bytes = max_bytes
        self._under_way: set[str] = set()

    def check(self, path: str, size: int) -> None:
        """Refuses what could not be stored, before any of it is sent."""
        if path.rpartition("/")[2].startswith(LITTER):
            raise Problem(400, "bad_path", "That is a file that a Mac keeps for itself.")
        if size > self._max_bytes:
            limit = f"An upload holds {in_words(self._max_bytes)}, and this is {in_words(size)}."
            raise Problem(413, "too_large", limit + " Copy it to the SD card on a computer.")
        if files.is_folder(path):
            raise Problem(409, "is_folder", f"{path} is a folder.")
        if path.startswith(ROOT):
            if size > (free := self._card.space()[1]):
                raise _no_room("card_full", size, "the SD card", free, "Delete some files from it.")
            return
        try:
            files.claim(path, size, is_append=True)
        except OSError as error:
            if error.errno != ENOSPC:
                raise
            advice = "Put it on the SD card, or delete other files."
            raise _no_room("storage", size, "the device", files.free_bytes("/flash"), advice)

    def tag(self, path: str) -> str | None:
        """What tells one version from the next, of a file that the editor can save."""
        size = files.size(path)
        is_editable = size is not None and size <= MAX_EDITED_BYTES
        return f'"{size}-{files.checksum(path)}"' if is_editable else None

    async def receive(self, request: HttpRequest, path: str) -> None:
        """On the card, it takes the place of a file only if the request says `replace`."""
        if path.lower() in self._under_way:
            raise Problem(409, "in_use", f"{path} is being uploaded already.")
        self.check(path, request.content_length)
        self._under_way.add(path.lower())
        try:
            if path.startswith(ROOT):
                replaces = request.args.get("replace") == "1"
                with self._card, self._card.creating(path, replaces) as file:
                    await _copy(request, file)
                    self._require_unchanged(request, path)
            else:
                await self._to_flash(request, path)
        finally:
            self._under_way.remove(path.lower())

    async def _to_flash(self, request: HttpRequest, path: str) -> None:
        files.make_folders(path.rpartition("/")[0])
        draft = files.temporary(path)
        try:
            with open(draft, "wb") as file:
                await _copy(request, file)
            self._require_unchanged(request, path)
            await editing.replace(draft, path)
        finally:
            files.remove(draft)

    def _require_unchanged(self, request: HttpRequest, path: str) -> None:
        if (seen := request.headers.get("If-Match")) and seen != self.tag(path):
            raise Problem(412, "changed", f"{path} has changed since it was opened.")


def _no_room(code: str, size: int, place: str, free: int, advice: str) -> Problem:
    sizes = f"It is {in_words(size)}, and {place} has {in_words(free)} free."
    return Problem(507, code, f"{sizes} {advice}")


async def _copy(request: HttpRequest, file: IO[bytes]) -> None:
    while piece := await request.stream.read():
        file.write(piece)
