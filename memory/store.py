"""The files of all conversations: loose ones for what is recent, and the archive for the rest.

A loose conversation has a tail file of records, or a meta file, or both. Its meta file counts
before what the catalogue says.
"""

import os
from typing import TYPE_CHECKING, Callable

from memory.archive.catalogue import IDS_PER_VOLUME, Catalogue, Entry
from memory.archive.packs import Ledger, is_there
from system import files, log
from system.errors import explain
from system.stored import Stored

if TYPE_CHECKING:
    from system.shapes import JsonIn

FOLDER = "/flash/chats"
FORMAT = 1
TAIL_SUFFIX = ".jsonl"
META_SUFFIX = ".meta.json"
_ERASING = Stored(FOLDER + "/erasing.json", version=1)
_MAX_CACHED = 16  # Entries that are not loose.


def meta_path(id: int) -> str:
    return f"{FOLDER}/{id}{META_SUFFIX}"


def draft_path(id: int) -> str:
    return f"{FOLDER}/{id}.draft.txt"


def flash_tail(entry: Entry) -> str:
    return f"{FOLDER}/{entry.id}{'.' + str(entry.base) if entry.base else ''}{TAIL_SUFFIX}"


def tail_path(entry: Entry) -> str:
    """Release 0.1.0 moved whole files to the card. Each is the tail until it has been packed."""
    moved_to = None if entry.base else entry.meta.get("moved_to")
    return str(moved_to or flash_tail(entry))


def end_of(entry: Entry) -> int | None:
    """The offset at which its records end, or None if its tail is on a card that is out."""
    path = tail_path(entry)
    if path != flash_tail(entry) and not is_there(path):
        return None
    return max(entry.packed, entry.base + (files.size(path) or 0))


def loose_files() -> dict[int, list[str]]:
    """The paths of each conversation's files in the folder."""
    found: dict[int, list[str]] = {}
    for name in os.listdir(FOLDER):
        stem = name.partition(".")[0]
        if stem.isdigit() and name.endswith((TAIL_SUFFIX, META_SUFFIX)):
            found.setdefault(int(stem), []).append(f"{FOLDER}/{name}")
    return found


class Store:
    def __init__(self) -> None:
        files.make_folders(FOLDER)
        self.look_for_card: Callable[[], object] = lambda: None  # The slot does not announce one.
        self.catalogue = Catalogue()
        self.ledger = Ledger()
        self.loose = set(loose_files())
        # Deleted conversations, and the packs or card files that may still hold their words.
        waiting = _ERASING.load().get("conversations", {})
        self.erasing: dict[int, list[str]] = {int(id): waiting[id] for id in waiting}
        self.filings = 0  # Counts the changes to what the catalogue lists.
        self._entries: dict[int, Entry] = {}

    def find(self, id: int) -> Entry | None:
        """Do not keep it across an `await`: packing replaces it."""
        if id in self.erasing:
            return None
        entry = self._entries.get(id) or self._load(id)
        if entry:
            if len(self._entries) > len(self.loose) + _MAX_CACHED:
                self._entries = {id: kept for id, kept in self._entries.items() if id in self.loose}
            self._entries[id] = entry
        return entry

    def save_meta(self, id: int, meta: JsonIn) -> None:
        files.save_record(meta_path(id), FORMAT, meta)
        self.loose.add(id)
        if entry := self._entries.get(id):
            entry.meta = meta

    def file(self, entries: list[Entry]) -> None:
        """Puts entries of one volume in the catalogue."""
        self.catalogue.change(entries[0].id // IDS_PER_VOLUME, {each.id: each for each in entries})
        self.filings += 1
        for entry in entries:
            self._entries.pop(entry.id, None)

    def note_packed(self, id: int) -> None:
        """Its loose files are gone."""
        self.loose.discard(id)
        self.filings += 1

    def delete(self, entry: Entry) -> None:
        """What it has in packs or on the card is only noted, for the eraser."""
        places = [run[0] for run in entry.runs]
        if "moved_to" in entry.meta:
            places.append(entry.meta["moved_to"])
        if not places:
            self.discard(entry.id)
            return
        self.save_erasing(self.erasing | {entry.id: places})
        try:
            self.discard(entry.id)
        except OSError as error:  # It is deleted already, and the eraser tries this again.
            log.warning(explain(error).message)

    def discard(self, id: int) -> None:
        """Removes its loose files and its line in the catalogue."""
        self.filings += 1
        self._entries.pop(id, None)
        files.remove(draft_path(id))
        # The records go first: after a power cut here, what remains is an empty conversation.
        paths = loose_files().get(id, []) if id in self.loose else []
        for path in sorted(paths, key=lambda path: path == meta_path(id)):
            files.remove(path)
        files.remove(files.temporary(meta_path(id)))
        self.loose.discard(id)
        if self.catalogue.find(id):
            self.catalogue.change(id // IDS_PER_VOLUME, {id: None})

    def save_erasing(self, erasing: dict[int, list[str]]) -> None:
        if erasing:
            _ERASING.save({"conversations": {str(id): erasing[id] for id in erasing}})
        else:
            files.remove(_ERASING.path)
        self.erasing = erasing

    def _load(self, id: int) -> Entry | None:
        entry = self.catalogue.find(id)
        if id in self.loose:
            entry = entry or Entry(id, {}, [], 0)
            entry.meta = files.load_or_set_aside(meta_path(id), FORMAT) or entry.meta
        return entry
