"""The facts that were corrected or deleted, by which their copies are kept from the model.

A fact is a sentence, held as hashes of its terms and never as text. Matching by words can
err, so a copy is only hidden, never erased. Facts are numbered, and one hides only what was said
before it: a turn carries the `mark` of its time, and a sentence that is told again is noted.
"""

import binascii
from typing import TYPE_CHECKING, Awaitable, Callable, Iterable

from memory import identity
from memory.search.terms import MAX_WORD_LETTERS, terms
from memory.statements import sentences, words
from system import files, journal, jsontext
from system.pacing import Pacer

if TYPE_CHECKING:
    from memory.messages import Message
    from system.shapes import JsonIn

    # Its terms, and those that make it wrong: all, unless a correction kept some.
    Fact = tuple[list[int], list[int]]

FORMAT = 2
PATH = identity.FOLDER + "/forgotten.jsonl"
_MAX_ECHO_TERMS = 3
_FIRST_PATH = identity.FOLDER + "/forgotten.json"  # Format 1: 16-bit hashes, which hide messages.
_MAX_SEEN_WORDS = 1024
_seen_words: dict[str, tuple[int, ...]] = {}  # Stemming is slow, and most words come again.


def _hashes(text: str) -> set[int]:
    found: set[int] = set()
    for word in text.split():
        of_word = _seen_words.get(word)
        if of_word is None:
            of_word = tuple([binascii.crc32(term.encode()) & 0xFFFFFF for term in terms(word)])
            if len(_seen_words) == _MAX_SEEN_WORDS:
                _seen_words.clear()
            if len(word) <= MAX_WORD_LETTERS:
                _seen_words[word] = of_word
        found.update(of_word)
    return found


# The model writes "The user's cat is called Miso" where the user said "My cat's name is Miso".
_FILLERS = _hashes("user call name")
# "My sister lives in Oslo" is no copy of "Lives in Oslo".
_PEOPLE = _hashes(
    "aunt boss brother child colleague cousin daughter father friend husband mother neighbour "
    "partner sister son uncle wife"
)


def hashes(sentence: str) -> set[int]:
    return _hashes(sentence) - _FILLERS


class Forgotten:
    """The record of them, read when it is first needed."""

    def __init__(self) -> None:
        self.on_forget: Callable[[], Awaitable[object]] | None = None
        self._is_loaded = False

    @property
    def mark(self) -> str:
        """Stands for the facts so far. Empty while there are none."""
        self._load()
        return self._mark

    @property
    def is_empty(self) -> bool:
        return not (self.mark or self._first)

    def count_at(self, mark: str) -> int:
        """How many facts there were. A mark from another record counts as older than all."""
        self._load()
        return self._counts.get(mark, 0)

    def fact(self, number: int) -> Fact:
        return self._facts[number]

    def matches(self, sentence: str, is_entry: bool = False, first: int = 0) -> set[int]:
        """The numbers of the facts that it says, from `first` on."""
        if not self.mark:
            return set()
        said = hashes(sentence)
        near = {number for term in said for number in self._by_term.get(term, ())}
        return {n for n in near if n >= first and says(said, self._facts[n], is_entry)}

    def hides(self, sentence: str, is_entry: bool = False) -> bool:
        if self.is_empty:
            return False
        told = self._told.get(_digest(sentence))
        if self._first and told is None and not is_entry:
            said = {term & 0xFFFF for term in _hashes(sentence)}
            if any(3 * len(said.intersection(held)) >= 2 * len(held) > 0 for held in self._first):
                return True
        return bool(self.matches(sentence, is_entry, told or 0))

    def is_echo(self, sentence: str) -> bool:
        """Whether it is little more than what was wrong, as a reply's “Hello, Miso!” is."""
        said = hashes(sentence) if self.mark else set()
        near = [self._facts[n][1] for term in said for n in self._by_term.get(term, ())]
        return len(said) <= _MAX_ECHO_TERMS and any(said.issuperset(wrong) for wrong in near)

    def without(self, text: str, is_entry: bool = False, is_reply: bool = False) -> str:
        """Its sentences that still hold."""
        if self.is_empty:
            return text
        said = sentences(text)
        kept = [
            each
            for each in said
            if not (self.hides(each, is_entry) or (is_reply and self.is_echo(each)))
        ]
        return text if len(kept) == len(said) else "".join(kept).strip()

    async def tell(self, text: str, is_entry: bool = False) -> None:
        """Notes that these very words are true now, whatever was forgotten before."""
        told, pacer = [], Pacer()
        for sentence in () if self.is_empty else sentences(text):
            if self.hides(sentence, is_entry):
                told.append(sentence)
            await pacer.rest()
        if told:
            self._append([], told, {})

    def commit(
        self, facts: list[Fact], told: list[str], path: str, change: Callable[[], object]
    ) -> None:
        """Records a change to the file, and makes it. A power cut leaves both or neither."""
        if not facts and not told:
            change()
            return
        try:
            self._append(facts, told, {"unless": [path, files.checksum(path)]})
        except OSError:  # The flash is full, and the change may be what frees it.
            change()
            self._append(facts, told, {})
            return
        try:
            change()
        except BaseException:
            self._is_loaded = False
            raise

    def _append(self, facts: list[Fact], told: Iterable[str], more: JsonIn) -> None:
        self._load()
        record = {
            "version": FORMAT,
            "facts": [[held, [] if wrong == held else wrong] for held, wrong in facts],
            "told": [_digest(sentence) for sentence in told],
        }
        line = jsontext.dumps(record | more)
        files.make_folders(identity.FOLDER)
        journal.append(PATH, line)
        self._take(line.encode())

    def _load(self) -> None:
        if self._is_loaded:
            return
        _drop_unfinished()
        self._facts: list[Fact] = []
        self._by_term: dict[int, list[int]] = {}
        self._told: dict[int, int] = {}  # Each sentence, and how many facts there were then.
        self._counts: dict[str, int] = {}
        self._mark = ""
        self._first = (files.load_or_set_aside(_FIRST_PATH, 1) or {}).get("facts", [])
        for line in journal.forward(PATH):
            self._take(line)
        self._is_loaded = True

    def _take(self, line: bytes) -> None:
        record = journal.parse(line)
        if record and record.get("version") == FORMAT:
            self._add([(held, wrong or held) for held, wrong in record["facts"]], line)
            for digest in record["told"]:
                self._told[digest] = len(self._facts)

    def _add(self, facts: list[Fact], source: bytes) -> None:
        for fact in facts:
            for term in fact[1]:
                self._by_term.setdefault(term, []).append(len(self._facts))
            self._facts.append(fact)
        if facts:
            self._mark = f"{binascii.crc32(self._mark.encode() + source):08x}"
            self._counts[self._mark] = len(self._facts)


FORGOTTEN = Forgotten()  # One for the device, as its file is.


def request(text: str) -> Message:
    """The record that opens a turn now."""
    record: Message = {"role": "user", "content": text}
    return record | {"mark": FORGOTTEN.mark} if FORGOTTEN.mark else record


def says(said: set[int], fact: Fact, is_entry: bool) -> bool:
    """Whether a sentence with these terms is a copy. An entry gets the benefit of more doubt."""
    held, wrong = fact
    shared, shared_wrong = len(said.intersection(held)), len(said.intersection(wrong))
    people, its_people = said & _PEOPLE, _PEOPLE.intersection(held)
    if not shared_wrong or people - its_people:
        return False
    if not is_entry:
        return shared_wrong == len(wrong) > 1 or 3 * shared >= 2 * min(len(held), max(3, len(said)))
    if people != its_people or (len(held) == 1 and len(said) > 2):
        return False
    return 5 * shared >= 4 * min(len(held), max(2, len(said)))


def _digest(sentence: str) -> int:
    return binascii.crc32(words(sentence).encode()) >> 2  # A small int takes no heap.


def _drop_unfinished() -> None:
    """Takes back the last record, if the file that it speaks of never changed."""
    for offset, line in journal.backward(PATH):
        if line:
            unless = (journal.parse(line) or {}).get("unless")
            if unless and files.checksum(unless[0]) == unless[1]:
                with open(PATH, "rb") as file:
                    earlier = file.read(offset)
                files.write_atomic(PATH, earlier)
            return
