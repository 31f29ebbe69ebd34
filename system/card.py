"""The microSD card, which can be pulled at any moment. The slot has no switch to say so."""

import errno
import os
import random
from typing import IO, TYPE_CHECKING, Callable, Iterable, Iterator

import vfs

from system import background, files, text
from system.card_paths import DOCUMENT_EXTENSIONS, PDF_TEXT, extension
from system.errors import HardwareError
from system.events import CARD
from system.rest import Rest

if TYPE_CHECKING:
    from machine import SDCard

    from system.events import Events

ROOT = "/sdcard"
AGENT = ROOT + "/agent"
MEDIA = ROOT + "/media"
RECORDINGS = MEDIA + "/recordings"
SKILLS = ROOT + "/skill_files"
CARD_FOLDERS = (ROOT + "/chats", AGENT, MEDIA, SKILLS)  # The rest of a card is not the device's.
LITTER = ("._", ".DS_Store")  # How the names of what macOS leaves behind begin.
POLL_MS = 2000

_SECTOR_BYTES = 512
_START, _STOP = 1, 2  # Requests to a block device's ioctl.
_IS_FOLDER = 0x4000
_ENOTDIR, _ENOSPC = 20, 28
_DETAILS = {
    "no_card": "There is no SD card. Insert one.",
    "card_unformatted": "The SD card is not FAT32. Settings can format it, which erases it.",
    "card_removed": "The SD card was removed, or stopped answering. Insert it again.",
    "card_full": "The SD card is full. Delete some files from it.",
    "not_found": "There is no such file or folder on the SD card.",
    "exists": "That name is taken; the SD card ignores letter case. Choose another.",
    "busy": "The SD card is in use. Try again in a moment.",
}
_CODES = {
    errno.EIO: "card_removed",
    errno.ENOENT: "not_found",
    _ENOTDIR: "not_found",
    errno.EEXIST: "exists",
    _ENOSPC: "card_full",
}


def _error(code: str) -> HardwareError:
    return HardwareError(code, _DETAILS[code])


def draft_for(path: str) -> str:
    """Never reused: what a pulled card left under such a name may share clusters with a file."""
    return files.temporary(f"{path.rpartition('/')[0]}/.{random.getrandbits(30):x}")


def remove_text_of(path: str) -> None:
    """For a file that has been deleted. If it was a PDF, its text would still be found."""
    if path.startswith(ROOT) and extension(path) == "pdf":
        files.remove(path + PDF_TEXT)


class _Insertion:
    """The slot, for as long as one card stays in it.

    After one failure it fails for good, so a file left open can never write to the next card.
    """

    def __init__(self, slot: SDCard) -> None:
        # Bound now: a file's finaliser may write while the heap is locked.
        self._read, self._write, self.ioctl = slot.readblocks, slot.writeblocks, slot.ioctl
        slot.ioctl(_STOP, 0)
        self.is_alive: bool = slot.ioctl(_START, 0) == 0

    def readblocks(self, block: int, buffer: bytearray) -> int:
        return self._transfer(self._read, block, buffer)

    def writeblocks(self, block: int, buffer: bytearray) -> int:
        return self._transfer(self._write, block, buffer)

    def _transfer(self, move: Callable[[int, bytearray], int], block: int, data: bytearray) -> int:
        """Gives 0 or a negative errno: to MicroPython, False is success and True a fault."""
        if self.is_alive:
            answer = move(block, data)
            # `machine.SDCard` answers False, which equals 0, when the card does not start.
            self.is_alive = answer == 0 and answer is not False
        return 0 if self.is_alive else -errno.EIO


class Card:
    """The card. Do all file work inside `with card:`, which makes each OSError a HardwareError.

    `slot` is None on a board without one.
    """

    def __init__(self, slot: SDCard | None, events: Events) -> None:
        self.state = "absent"  # Or "unformatted" or "ready", as of the last `check`.
        self._slot = slot
        self._events = events
        self._insertion: _Insertion | None = None
        self._sector = bytearray(_SECTOR_BYTES)
        self._users = 0
        self._is_formatting = False

    def __enter__(self) -> None:
        if self._is_formatting:
            raise _error("busy")
        if self.check() != "ready":
            raise _error("no_card" if self.state == "absent" else "card_unformatted")
        self._users += 1

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._users -= 1
        if isinstance(error, OSError):
            raise self.explain(error)

    def check(self) -> str:
        """Looks in the slot, mounts what is new there, and gives the state."""
        if self._slot and not self._is_formatting:
            if self._insertion and self._insertion.readblocks(0, self._sector) != 0:
                self._forget()
            if not self._insertion:
                self._mount(self._slot)
        return self.state

    async def watch(self) -> None:
        """Notices a removal. Asking an empty slot stalls the loop, so that waits for a user."""
        rest = Rest(self._events)
        while True:
            await rest.pause(POLL_MS)
            if self._insertion:
                self.check()

    def space(self) -> tuple[int, int]:
        """Its size and its free space, in bytes."""
        with self:
            cluster_bytes, _, clusters, free_clusters = os.statvfs(ROOT)[:4]
        return cluster_bytes * clusters, cluster_bytes * free_clusters

    def describe(self) -> dict[str, object]:
        if self.check() != "ready":
            return {"state": self.state}
        total, free = self.space()
        return {"state": self.state, "total_bytes": total, "free_bytes": free}

    def entries(self, folder: str) -> Iterator[tuple[str, bool, int]]:
        """Name, whether it is a folder, and size, of all but drafts and what macOS leaves."""
        for name, kind, _, size in os.ilistdir(folder):  # type: ignore[attr-defined]
            if not name.startswith(LITTER) and not name.endswith(files.temporary("")):
                yield name, kind == _IS_FOLDER, size

    def creating(self, path: str, replaces: bool = False) -> "_NewFile":
        """For a `with`. The file appears whole when the block ends well."""
        return _NewFile(self, path, replaces)

    def create(self, path: str, pieces: Iterable[bytes]) -> None:
        with self.creating(path) as file:
            for piece in pieces:
                file.write(piece)

    def append(self, path: str, data: bytes, is_lines: bool = False) -> int:
        """Gives the new size. With `is_lines`, the data starts on a line of its own.

        FAT records a file's size last, when it is closed, so a cut leaves all of the data or none.
        """
        with self:
            files.make_folders(path.rpartition("/")[0])
            size = files.size(path) or 0
            cluster_bytes, _, _, free_clusters = os.statvfs(ROOT)[:4]
            if len(data) + is_lines > -size % cluster_bytes + free_clusters * cluster_bytes:
                raise OSError(_ENOSPC)
            # With no `with`, as closing would record a write that failed.
            file = open(path, "a+b")  # noqa: SIM115
            if is_lines and size:
                file.seek(size - 1)
                data = data if file.read(1) in b"\r\n" else b"\n" + data
            try:
                file.write(data)
            except OSError as error:  # After a power cut, a card may overstate its free space.
                failure = self.explain(error)
                self._forget()  # Now the collector cannot close it either.
                raise failure
            file.close()
        if extension(path) in DOCUMENT_EXTENSIONS:  # A log's row concerns nobody.
            files.announce(path, only_grew=True)
        return size + len(data)

    def rename(self, path: str, target: str) -> None:
        """Within its folder, and never over another file, as MicroPython's own would.

        A PDF's text goes with it.
        """
        folder, _, name = target.rpartition("/")
        with self:
            if files.exists(target):  # It may be the same file, in another letter case.
                name = text.lower(name)
                alike = [each for each, *_ in self.entries(folder) if text.lower(each) == name]
                if alike != [path.rpartition("/")[2]]:
                    raise OSError(errno.EEXIST)
            has_text = extension(path) == "pdf" and files.exists(path + PDF_TEXT)
            if has_text:
                self.rename(path + PDF_TEXT, target + PDF_TEXT)
            files.replace(path, target)

    async def format(self) -> None:
        """Erases the card."""
        if self._users or self._is_formatting:
            raise _error("busy")
        if self.check() == "absent" or not self._slot:
            raise _error("no_card")
        self._is_formatting = True
        self._forget()
        try:
            await background.run(vfs.VfsFat.mkfs, _Insertion(self._slot))
        except OSError:
            raise _error("card_removed")
        finally:
            self._is_formatting = False
            self.check()

    def _mount(self, slot: SDCard) -> None:
        insertion = _Insertion(slot)
        if not insertion.is_alive:
            return
        state = "unformatted"
        try:
            vfs.mount(vfs.VfsFat(insertion), ROOT)
            state = "ready"
            for folder in (AGENT, MEDIA):
                files.make_folders(folder)
        except OSError:
            pass  # Unformatted, pulled, or too full for the folders and still worth reading.
        self._insertion = insertion
        self._enter(state)

    def _forget(self) -> None:
        if self._insertion:
            self._insertion.is_alive = False
        self._insertion = None
        if self.state == "ready":
            vfs.umount(ROOT)
        self._enter("absent")

    def _enter(self, state: str) -> None:
        if state != self.state:
            self.state = state
            self._events.emit(CARD, {"state": state})

    def explain(self, error: OSError) -> HardwareError:
        if self.check() != "ready":
            return _error("card_removed")
        if error.errno == errno.EACCES and not files.free_bytes(ROOT):
            return _error("card_full")  # FatFs's answer when a folder cannot grow.
        if error.errno in _CODES:
            return _error(_CODES[error.errno])
        return HardwareError("card_failed", f"The SD card refused that ({error}).")


class _NewFile:
    def __init__(self, card: Card, path: str, replaces: bool) -> None:
        self._card = card
        self._replaces = replaces
        self._path = path
        self._draft = draft_for(path)

    def __enter__(self) -> IO[bytes]:
        with self._card:
            self._require_free_name()
            self._file = open(self._draft, "xb")
        self._card.__enter__()
        return self._file

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            self._file.close()
            if not error:
                self._require_free_name()  # MicroPython's rename would replace a file.
                self._put_in_place()
                if self._path.startswith(AGENT):
                    files.announce(self._path)
        except OSError as failure:
            error = error or failure
        if error:
            try:
                os.remove(self._draft)
            except OSError:
                pass  # The card has gone. No listing shows a draft.
        self._card.__exit__(kind, error, trace)

    def _put_in_place(self) -> None:
        """FAT cannot swap two files, so a cut leaves the old one in sight, under another name."""
        if not files.exists(self._path):
            os.rename(self._draft, self._path)
            return
        old = f"{self._path}.{random.getrandbits(16):x}.old"
        os.rename(self._path, old)
        remove_text_of(self._path)
        os.rename(self._draft, self._path)
        os.remove(old)

    def _require_free_name(self) -> None:
        if files.is_folder(self._path) if self._replaces else files.exists(self._path):
            raise OSError(errno.EEXIST)
