"""The three notes that say who the agent is, who its owner is, and what it has learnt."""

from system import files, log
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
        if size > 4 * self.max_bytes:  # A little over can still be opened, and so be shortened.
            raise Failure(
                "bad_value", f"{self.path} has {size} bytes, and may have {self.max_bytes}."
            )
        with open(self.path, "rb") as file:
            data = file.read()
        try:
            return files.plain_lines(data).decode()
        except UnicodeError:
            raise Failure("bad_value", f"{self.path} is not UTF-8. Save it again as UTF-8.")

    def write(self, text: str) -> None:
        data = text.encode()
        if len(data) > self.max_bytes:
            raise Failure(
                "bad_value",
                f"{self.title} holds {self.max_bytes} bytes, and this is {len(data)}. "
                "Nothing changed.",
            )
        files.make_folders(FOLDER)
        files.write_atomic(self.path, data)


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
