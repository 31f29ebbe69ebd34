"""Notes: small text files that the agent and its owner both edit."""

from typing import TYPE_CHECKING, Awaitable, Callable, TypeVar

from system import files, text
from system.errors import Failure

if TYPE_CHECKING:
    from memory.lists import Line

    Result = TypeVar("Result")

FOLDER = "/flash/notes"
MAX_NOTE_BYTES = 16 * 1024
MAX_READ_BYTES = 4096
MAX_NAME_BYTES = 64
MAX_NOTES = 200
_SUFFIXES = (".md", ".txt")
_FORBIDDEN = '/\\:*?"<>|'


class Notes:
    """All notes. A name matches whatever its letter case, with or without .md or .txt."""

    def __init__(self) -> None:
        files.make_folders(FOLDER)

    def summaries(self) -> list[dict[str, object]]:
        return [
            {"name": name, "bytes": files.size(f"{FOLDER}/{name}")} for name in files.names(FOLDER)
        ]

    def read(self, name: str, offset: int = 0) -> dict[str, object]:
        """One page of the note, with `next_offset` if there is more."""
        data = self._load(self.existing(name))
        start = text.boundary(data, offset)
        end = text.boundary(data, start + MAX_READ_BYTES)
        page = {"text": data[start:end].decode(), "bytes": len(data)}
        return page | {"next_offset": end} if end < len(data) else page

    def whole(self, name: str) -> str:
        return self._load(self.existing(name)).decode()

    async def change(self, name: str, change: Callable[[list[Line]], Awaitable[Result]]) -> Result:
        """Has `change` work on the note's lines, and again if another wrote to it meanwhile."""
        from memory import lists

        while True:
            seen = self.whole(name)
            lines = await lists.parse(seen)
            result = await change(lines)
            if self.whole(name) == seen:
                if (changed := "\n".join([line.raw for line in lines])) != seen:
                    self.edit(name, None, changed)
                return result

    def append(self, name: str, addition: str) -> str:
        """Adds the text on a line of its own, making the note if need be. Returns its file name."""
        file = self.find(name)
        if file is None and len(files.names(FOLDER)) >= MAX_NOTES:
            raise Failure("too_many", f"there are {MAX_NOTES} notes. Add to one, or delete one.")
        data = self._load(file) if file else b""
        if data and not data.endswith(b"\n"):
            data += b"\n"
        return self._save(file or _file_name(name), data + files.plain_lines(addition.encode()))

    def edit(self, name: str, old: str | None, new: str) -> str:
        """Replaces the one place where `old` stands or, without `old`, the whole note."""
        file = self.existing(name)
        if old is None:
            return self._save(file, files.plain_lines(new.encode()))
        if not old:
            raise Failure("bad_arguments", "`old` is empty. Omit it to replace the whole note.")
        data, anchor = self._load(file), files.plain_lines(old.encode())
        first = data.find(anchor)
        if first < 0:
            raise Failure(
                "no_match", "`old` is not in the note. Read it and copy the text exactly."
            )
        if data.find(anchor, first + 1) >= 0:
            raise Failure("ambiguous", "`old` is in the note more than once. Include more of it.")
        return self._save(file, data.replace(anchor, files.plain_lines(new.encode())))

    def delete(self, name: str) -> str:
        file = self.existing(name)
        files.remove(f"{FOLDER}/{file}")
        return file

    def find(self, name: str) -> str | None:
        """The file that a name stands for."""
        stored = files.names(FOLDER)
        if name in stored:  # Whatever is listed can be named, even if no new note could be.
            return name
        wanted = _file_name(name)
        if wanted in stored:
            return wanted
        key = _key(wanted)
        return next((file for file in stored if _key(file) == key), None)

    def existing(self, name: str) -> str:
        file = self.find(name)
        if file is None:
            raise Failure(
                "not_found", f"there is no note {name}. List the notes, or append to make it."
            )
        return file

    def _load(self, file: str) -> bytes:
        path = f"{FOLDER}/{file}"
        if files.is_folder(path) or (files.size(path) or 0) > 4 * MAX_NOTE_BYTES:
            raise Failure("not_a_note", f"{file} is a folder, or far over {MAX_NOTE_BYTES} bytes.")
        with open(path, "rb") as stored:
            data = stored.read()
        try:
            data.decode()
        except UnicodeError:
            raise Failure("not_text", f"{file} is not UTF-8. Ask the user to save it as UTF-8.")
        return files.plain_lines(data)

    def _save(self, file: str, data: bytes) -> str:
        # One that came too long from a computer can still be shortened.
        if len(data) > MAX_NOTE_BYTES and len(data) > (files.size(f"{FOLDER}/{file}") or 0):
            raise Failure(
                "too_large",
                f"a note holds {MAX_NOTE_BYTES} bytes and this would be {len(data)}. "
                "Nothing changed. Start another note.",
            )
        files.write_atomic(f"{FOLDER}/{file}", data)
        return file


def title(file: str) -> str:
    """What a person calls it."""
    stem = _stem(file)
    return stem[:1].upper() + stem[1:]


def _file_name(name: str) -> str:
    name = name.strip()
    if (
        not 0 < len(name.encode()) <= MAX_NAME_BYTES
        or name.startswith(".")
        or any(letter < " " or letter in _FORBIDDEN for letter in name)
    ):
        raise Failure(
            "bad_name",
            f"a name has 1 to {MAX_NAME_BYTES} bytes, no leading dot and none of "
            f"{_FORBIDDEN}. Try one like shopping.",
        )
    return name if _stem(name) != name else name + _SUFFIXES[0]


def _stem(file: str) -> str:
    stem, dot, suffix = file.rpartition(".")
    return stem if dot + suffix.lower() in _SUFFIXES else file


def _key(file: str) -> str:
    return text.lower(_stem(file))
