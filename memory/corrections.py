"""What a change to the memory's entries means: which facts it takes back, and which it tells."""

from typing import TYPE_CHECKING, Callable

from memory.search.forgotten import FORGOTTEN, hashes, says
from memory.statements import sentences, words
from system import files
from system.errors import Failure
from system.pacing import Pacer

if TYPE_CHECKING:
    from memory.search.forgotten import Fact

_MAX_COMPARED = 200  # New sentences, among which an old one's correction is looked for.


async def apply(
    before: list[str], after: list[str], path: str, change: Callable[[], object]
) -> None:
    """Has `change` turn these entries of the file into those, so that it holds everywhere."""
    seen = files.checksum(path)
    facts = await _taken_back(before, after)
    told = await _told(before, after, facts) if facts or FORGOTTEN.mark else []
    if files.checksum(path) != seen:
        raise Failure("changed", f"{path} has changed meanwhile.", "Try again.")
    FORGOTTEN.commit(facts, told, path, change)
    if FORGOTTEN.on_forget and set(before) - set(after):
        await FORGOTTEN.on_forget()


async def _taken_back(before: list[str], after: list[str]) -> list[Fact]:
    pacer = Pacer()
    old, new = await _claims(before), await _claims(after)
    gone = [claim for claim in old if claim not in new]
    added: list[tuple[str, set[int]]] = []
    kept: set[tuple[int, ...]] = set()
    for claim in new if gone else ():
        if claim in old:
            kept.add(tuple(sorted(hashes(claim))))
        elif len(added) < _MAX_COMPARED:
            added.append((claim, hashes(claim)))
        await pacer.rest()
    facts: list[Fact] = []
    for claim in gone:
        held = hashes(claim)
        # To drop one of two copies, or to go on with a sentence, takes nothing back.
        is_kept = tuple(sorted(held)) in kept or any(each.startswith(claim) for each, _ in added)
        if held and not is_kept:
            wrong = min([held] + [held - terms for _, terms in added], key=len)
            is_correction = wrong and 2 * len(wrong) <= len(held) + 1
            facts.append((sorted(held), sorted(wrong if is_correction else held)))
        await pacer.rest()
    return facts


async def _claims(entries: list[str]) -> set[str]:
    """The words of each sentence, apart from headings."""
    claims, pacer = set(), Pacer()
    for entry in entries:
        if not entry.startswith("#") and not entry.endswith(":"):
            claims.update([words(each) for each in sentences(entry.replace("\n", " "))])
        await pacer.rest()
    return claims


async def _told(before: list[str], after: list[str], facts: list[Fact]) -> list[str]:
    """The sentences that would be hidden, though they were just written, or seen and kept."""
    told, pacer, old = [], Pacer(), set(before)
    for entry in after:
        for sentence in sentences(entry) if facts or entry not in old else ():
            if FORGOTTEN.hides(sentence, is_entry=True):
                is_told = entry not in old
            else:
                said = hashes(sentence)
                is_told = any(says(said, fact, is_entry=True) for fact in facts)
            if is_told:
                told.append(sentence)
            await pacer.rest()
    return told
