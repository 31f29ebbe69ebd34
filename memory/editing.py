"""A person's changes to files on the flash. One to the memory is checked, and holds everywhere."""

from typing import Callable

from memory import corrections, entries, facts, identity
from system import files
from system.errors import Failure


async def replace(draft: str, path: str) -> None:
    """Renames a finished file into place, or refuses one that the agent could not use."""
    if _is_memory(path):
        if (size := files.size(draft) or 0) > facts.MAX_FILE_BYTES:
            raise identity.too_long(path, size, _max_bytes(path))
        await _change(path, facts.read(draft), lambda: files.replace(draft, path))
    else:
        files.replace(draft, path)


async def write(note: identity.Note, text: str) -> None:
    """Keeps the BOM and the line ends that the file has."""
    old = facts.read(note.path) if files.exists(note.path) else b""
    data = files.plain_lines(text.encode())
    if b"\r\n" in old:
        data = data.replace(b"\n", b"\r\n")
    if old.startswith(files.BOM):
        data = files.BOM + data
    files.make_folders(identity.FOLDER)
    await _change(note.path, data, lambda: files.write_atomic(note.path, data))


async def remove(path: str) -> None:
    """To clear away a daily note takes back nothing that MEMORY.md has learnt from it."""
    if not _is_memory(path):
        files.remove(path)
        return
    is_note = any(note.path == path for note in identity.NOTES.values())
    kept = [] if is_note else _entries(identity.MEMORY.path)
    await corrections.apply(_entries(path) + kept, kept, path, lambda: files.remove(path))


def merged(seen: str, mine: str, now: str) -> str:
    """An edit of the text `seen`, with the lines that another has added or removed since."""
    if now.startswith(seen):
        added = now[len(seen) :].lstrip("\n")
    else:
        old, new = set(seen.split("\n")), now.split("\n")
        removed = old.difference(new, [""])
        lines = [line for line in mine.split("\n") if line not in removed]
        added = "".join([line + "\n" for line in new if line not in old and line not in lines])
        mine = "\n".join(lines)
    return mine + ("\n" if mine and added and not mine.endswith("\n") else "") + added


async def _change(path: str, data: bytes, change: Callable[[], object]) -> None:
    try:
        size = len(identity.decoded(path, data).encode())
        if size > _max_bytes(path):
            raise identity.too_long(path, size, _max_bytes(path))
    except Failure as error:
        raise Failure(error.code, error.message, "Nothing changed.")
    after = [] if path == identity.SOUL.path else entries.texts(data)
    await corrections.apply(_entries(path), after, path, change)


def _is_memory(path: str) -> bool:
    return path.rpartition("/")[0] in (identity.FOLDER, facts.DAILY) and facts.is_text_file(path)


def _max_bytes(path: str) -> int:
    limits = [note.max_bytes for note in identity.NOTES.values() if note.path == path]
    return limits[0] if limits else facts.MAX_FILE_BYTES


def _entries(path: str) -> list[str]:
    """Soul holds instructions, not facts."""
    has_facts = path != identity.SOUL.path and files.exists(path) and not files.is_folder(path)
    return entries.texts(facts.read(path)) if has_facts else []
