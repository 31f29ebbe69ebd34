"""The files that a search covers, and how each kind is cut into entries."""

import asyncio
import heapq
from typing import TYPE_CHECKING, Iterator

from memory import entries, facts, identity, notes, store
from system import files, journal, keylike, text

if TYPE_CHECKING:
    from memory.store import Store

MEMORY, NOTE, CHAT = "memory", "note", "chat"
REPLY_LINE = b'{"role":"assistant"'
_USER_LINE = b'{"role":"user"'
_JOB_PROMPT = b"[Scheduled job. Nobody is watching."  # Release 0.1.0 stored these as the owner's.
_PASSAGE_BYTES = 600  # A long message is found, and shown, a passage at a time.
_KINDS = {identity.FOLDER: MEMORY, facts.DAILY: MEMORY, notes.FOLDER: NOTE}


def kind_of(source: str) -> str | None:
    """A source is named by its path on the flash, even after it has moved to the card."""
    folder, _, name = source.rpartition("/")
    if folder == store.FOLDER:
        return (
            CHAT if name.endswith(store.TAIL_SUFFIX) and name.partition(".")[0].isdigit() else None
        )
    if folder in _KINDS and facts.is_text_file(name) and source != identity.SOUL.path:
        return _KINDS[folder]
    return None


def chat_source(id: int) -> str:
    """What a conversation is called, whichever files hold it."""
    return f"{store.FOLDER}/{id}{store.TAIL_SUFFIX}"


def chat_of(source: str) -> int:
    return int(source.rpartition("/")[2].partition(".")[0])


def stem_of(source: str) -> str:
    return source.rpartition("/")[2].rpartition(".")[0]


def spans(kind: str | None, path: str, start: int) -> Iterator[bytes]:
    """Pieces that add up to the file from `start` on."""
    if kind != CHAT:
        yield from entries.spans(facts.read(path, start))
        return
    line = None
    for following in journal.forward(path, start):  # The last has no end of line yet.
        if line is not None:
            yield line + b"\n"
        line = following


def texts(kind: str | None, span: bytes) -> list[str]:
    if kind != CHAT:
        return _passages(entries.text_of(span), facts.MAX_ENTRY_BYTES)
    is_said = span.startswith(REPLY_LINE) or (
        span.startswith(_USER_LINE) and _JOB_PROMPT not in span
    )
    record = journal.parse(span) if is_said else None
    if not record or record.get("withheld") or not isinstance(record.get("content"), str):
        return []
    return _passages(record["content"].strip(), _PASSAGE_BYTES)


def _passages(whole: str, max_bytes: int) -> list[str]:
    data = keylike.masked(whole).encode()
    passages: list[str] = []
    start = 0
    while len(data) - start > max_bytes:
        end = text.boundary(data, start + max_bytes)
        for gap in (b"\n", b". ", "。".encode(), b" "):
            if (at := data.rfind(gap, start + max_bytes // 2, end)) > 0:
                end = at + len(gap)
                break
        passages.append(data[start:end].decode().strip())
        start = end
    if start < len(data):
        passages.append(data[start:].decode())
    return passages


class Sources:
    """Of conversations, only the tail files. Packs have indexes of their own."""

    def __init__(self, chats: Store) -> None:
        self._chats = chats

    async def all(self) -> list[str]:
        """Memory and notes, then the conversations, newest first."""
        found = [path for folder in sorted(_KINDS) for path in facts.text_files(folder)]
        found = [source for source in found if kind_of(source)]
        ids = [-id for id in self._chats.loose]
        heapq.heapify(ids)
        while ids:
            if entry := self._chats.find(-heapq.heappop(ids)):
                found.append(store.flash_tail(entry))
            await asyncio.sleep_ms(0)
        return found

    def locate(self, source: str) -> str | None:
        """Where its file is, or None once it is gone. A file on the card may be out of reach."""
        if kind_of(source) == CHAT:
            entry = self._chats.find(chat_of(source))
            if not entry or store.flash_tail(entry) != source:
                return None
            if store.tail_path(entry) != source:
                return store.tail_path(entry)
        return source if files.exists(source) and not files.is_folder(source) else None
