"""The three notes that say who the agent is, who its owner is, and what it has learnt."""

from system import files, log, text
from system.errors import Failure, explain

FOLDER = "/flash/memory"


class Note:
    def __init__(self, title: str, file: str, max_bytes: int) -> None:
        self.title = title
        self.path = f"{FOLDER}/{file}"
        self.max_bytes = max_bytes

    def read(self) -> str:
        size = files.size(self.path)
        if size is None:
            return ""
        if size > 4 * self.max_bytes:  # An earlier release took any size. A little over is used.
            raise too_long(self.path, size, self.max_bytes)
        with open(self.path, "rb") as file:
            return decoded(self.path, file.read())

    def write(self, contents: str) -> None:
        """For the device's own writing. A person's goes through `editing`."""
        files.make_folders(FOLDER)
        files.write_atomic(self.path, contents.encode())


def decoded(path: str, data: bytes) -> str:
    """With no BOM and LF for each line's end. UTF-16 without a mark would pass but for its NULs."""
    data = files.plain_lines(data)
    said = text.decode(data)
    if said.encode() == data and b"\0" not in data:
        return said
    pairs = enumerate(zip(data.split(b"\n"), said.split("\n")))
    at, line = next((at, raw) for at, (raw, read) in pairs if raw != read.encode() or b"\0" in raw)
    cause = "has a NUL byte" if b"\0" in line else "is not UTF-8"
    raise Failure("bad_value", f"{_name(path)} {cause}, at line {at + 1}. Save it as UTF-8.")


def too_long(path: str, size: int, max_bytes: int) -> Failure:
    return Failure(
        "bad_value", f"{_name(path)} holds {max_bytes} bytes, and this is {size}. Shorten it."
    )


def _name(path: str) -> str:
    return path.rpartition("/")[2]


SOUL = Note("Soul", "SOUL.md", 2048)
USER = Note("About you", "USER.md", 2048)
MEMORY = Note("Memory", "MEMORY.md", 16 * 1024)
NOTES = {"soul": SOUL, "user": USER, "memory": MEMORY}
ORDER = ("soul", "user", "memory")


def create(soul: str) -> None:
    """Makes those that are missing, so that the owner finds them there to edit."""
    try:
        for note in NOTES.values():
            if not files.exists(note.path):
                note.write(soul + "\n" if note is SOUL else "")
    except OSError as error:  # A full flash must not stop the boot.
        log.warning(explain(error).message)
