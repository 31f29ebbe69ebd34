"""Keeps one card's index in step with its documents, a part at a time."""

import asyncio
import binascii
from typing import IO, TYPE_CHECKING, Callable

from memory.documents import folder, plain, runs
from memory.documents.catalogue import Catalogue, Document, open_stored
from memory.documents.passages import Cutter
from memory.search.terms import terms
from system import files, log
from system.card import AGENT
from system.card_paths import PDF_TEXT
from system.errors import explain
from system.ordering import ascending
from system.pacing import Pacer

if TYPE_CHECKING:
    from system.card import Card

MAX_DOCUMENTS = 500
PART_PASSAGES = 255
_PART_WORDS = 12_000  # Different ones. They are held in the heap until the part is written.
_SHORT_PART = 32  # Passages. When its document grows, such a part is made anew.
_RUN_RATIO = 4  # Each run is this much larger than the next, so that a search opens few.
_BLOCK_BYTES = 4096


class Shelf:
    """`on_unreadable` gets each document that is newly found to be so."""

    def __init__(self, card: Card, on_unreadable: Callable[[Document], object]) -> None:
        self.catalogue = Catalogue(card)
        self.in_use = asyncio.Lock()  # Held by a search, as a change removes files.
        self.settled = asyncio.Event()  # Set while no work is under way.
        self.settled.set()
        self.problem = ""  # Why the work stopped.
        self.left_out = 0  # Documents past the limit.
        self._card = card
        self._on_unreadable = on_unreadable
        self._pacer = Pacer()
        self._rewritten: set[str] = set()
        self._is_loaded = self._is_damaged = False
        self._must_survey = True

    def notice(self, path: str, only_grew: bool) -> None:
        """For the next `catch_up`."""
        self._must_survey = True
        if not only_grew and len(self._rewritten) < MAX_DOCUMENTS:
            self._rewritten.add(path.lower())  # Its size and time may be as they were.

    def rebuild(self) -> None:
        self._is_damaged = self._must_survey = True
        self.catch_up()

    def catch_up(self) -> None:
        if self._must_survey and self.settled.is_set():
            self.settled.clear()
            asyncio.create_task(self._work())

    async def _work(self) -> None:
        self.problem, has_met_damage = "", False
        try:
            while self._must_survey and not self.catalogue.is_closed:
                self._must_survey = False
                try:
                    for _, path in await self._survey():
                        if not self._must_survey:
                            await self._index(self.catalogue.documents[path])
                except files.FormatError as error:
                    if has_met_damage:  # Again, so the card is failing.
                        raise
                    log.warning(error.message)
                    self._is_damaged = self._must_survey = has_met_damage = True
        except Exception as error:
            failure = self._card.explain(error) if isinstance(error, OSError) else error
            self.problem = explain(failure, "indexing the documents").message
            self._is_loaded, self._must_survey = False, True
        self.settled.set()

    async def _survey(self) -> list[tuple[int, str]]:
        """Forgets what is gone. Gives the size and path of each to be read, smallest first."""
        catalogue = self.catalogue
        async with self.in_use:
            if self._is_damaged or not self._is_loaded:
                catalogue.documents, catalogue.runs = {}, []
                await catalogue.load(self._pacer)
                self._is_loaded = True
            if self._is_damaged:
                catalogue.documents = {}
                await catalogue.save(self._pacer)
                self._is_damaged = False
        rewritten, self._rewritten = self._rewritten, set()
        stamps = await self._stamps()
        known = catalogue.documents
        gone = [known.pop(path) for path in list(known) if path not in stamps]
        is_changed, unread = bool(gone), []
        for path, stamp in stamps.items():
            if path not in known:
                renamed = [at for at, each in enumerate(gone) if each.stamp == stamp]
                document = known[path] = gone.pop(renamed[0]) if renamed else Document(path)
                document.path, document.stamp = path, ""
                document.names = " " + " ".join(terms(path[len(AGENT) :].rpartition(".")[0])) + " "
            elif path.lower() in rewritten:
                known[path].stamp = ""
                files.remove(plain.conversion_of(path))
            if known[path].stamp != stamp:
                known[path].stamp = known[path].problem = ""
                unread.append((files.size(path) or 0, path))
            await self._pacer.rest()
        if is_changed:
            await self._save()
        return ascending(unread)

    async def _stamps(self) -> dict[str, str]:
        stamps: dict[str, str] = {}
        self.left_out = 0
        for path in folder.walk(self._card) if files.exists(AGENT) else ():
            await self._pacer.rest()
            is_pdf_text = path.lower().endswith(".pdf" + PDF_TEXT)
            if not path or (is_pdf_text and files.exists(path[: -len(PDF_TEXT)])):
                continue
            if len(stamps) == MAX_DOCUMENTS:
                self.left_out += 1
            elif files.exists(path):
                stamps[path] = plain.stamp(path)
        return stamps

    async def _index(self, document: Document) -> None:
        """Gives way after a part if the folder has changed, as a small file may be waiting."""
        try:
            stamp = plain.stamp(document.path)
            document.text, start = await plain.text_file(self._card, document.path)
            with open(document.text, "rb") as file:
                size = file.seek(0, 2)
                if size > plain.MAX_TEXT_BYTES:
                    raise plain.too_long()
                position = await self._keep_unchanged(document, file, start, size)
                cutter = Cutter(document.path, file, position)
                while await self._add_part(document, cutter, size):
                    await self._save()
                    if self._must_survey:
                        return
        except plain.Unreadable as failure:
            document.parts, document.text, document.problem = [], "", failure.message
            self._on_unreadable(document)
        except OSError:
            if self._card.check() != "ready" or files.exists(document.path):
                raise
            self._must_survey = True  # It was deleted or renamed meanwhile.
            return
        document.stamp = stamp
        await self._save()

    async def _keep_unchanged(
        self, document: Document, file: IO[bytes], start: int, size: int
    ) -> list[int]:
        """Keeps the first parts, as far as their text is the same. Gives where they end."""
        position, kept = [file.seek(start), 1, 1, -1, 0], []
        for part in document.parts:
            _, count, expected, end = part[:4]
            crc = 0
            for at in range(position[0], end, _BLOCK_BYTES):
                crc = binascii.crc32(file.read(min(_BLOCK_BYTES, end - at)), crc)
                await self._pacer.rest()
            is_last = part is document.parts[-1]
            if crc != expected or (is_last and count < _SHORT_PART and end < size):
                break
            kept.append(part)
            position = part[3:]
        document.parts = kept
        return position

    async def _add_part(self, document: Document, cutter: Cutter, size: int) -> bool:
        """Whether more of the document follows."""
        catalogue, pacer = self.catalogue, self._pacer
        words, cutter.crc = runs.Words(), 0
        places: list[bytes] = []
        while len(places) < PART_PASSAGES and words.count < _PART_WORDS:
            await pacer.rest()
            if not (cut := cutter.cut()):
                size = 0
                break
            if cut[0]:
                await pacer.rest()
                words.add(cutter.heading + " " + cut[0], len(places))
                places.append(cut[1])
        if places:
            number = catalogue.new_number()
            buckets = await words.buckets(runs.tag_of(number), pacer)
            with catalogue.creating(number, ".pla") as file:
                file.write(b"".join(places))
            await pacer.rest()
            run = await self._write_run(lambda index: buckets[index])
            document.parts.append([number, len(places), cutter.crc] + cutter.position)
            catalogue.runs.append(run + [number])
            await self._merge()
        return cutter.position[0] < size

    async def _merge(self) -> None:
        """Joins the newest runs, and leaves out the parts that are no more."""
        catalogue = self.catalogue
        first = len(catalogue.runs) - 1
        total = catalogue.runs[first][1]
        while first and catalogue.runs[first - 1][1] < _RUN_RATIO * total:
            first -= 1
            total += catalogue.runs[first][1]
        joined = catalogue.runs[first:]
        if len(joined) == 1:
            return
        live = {part[0] for document in catalogue.documents.values() for part in document.parts}
        parts = [part for run in joined for part in run[2:]]
        dead = {runs.tag_of(part) for part in parts if part not in live}
        opened = [(open_stored(run[0], ".run"), run[1]) for run in joined]

        def bucket_at(index: int) -> bytes:
            bucket = b"".join([runs.read(file, size, index) for file, size in opened])
            return runs.without(bucket, dead) if dead else bucket

        try:
            run = await self._write_run(bucket_at)
        finally:
            for file, _ in opened:
                file.close()
        async with self.in_use:
            catalogue.runs[first:] = [run + [part for part in parts if part in live]]

    async def _write_run(self, bucket_at: Callable[[int], bytes]) -> list[int]:
        number = self.catalogue.new_number()
        with self.catalogue.creating(number, ".run") as file:
            return [number, await runs.write(file, bucket_at, self._pacer)]

    async def _save(self) -> None:
        async with self.in_use:
            await self.catalogue.save(self._pacer)
