"""Takes the words of deleted conversations out of the packs, and off the card once that is in."""

import asyncio
from typing import TYPE_CHECKING, Awaitable, Callable

from memory.archive import gzip, packs
from system import files, log
from system.errors import ENOSPC, explain

if TYPE_CHECKING:
    from memory.store import Store
    from system.card import Card


async def erase(store: Store, card: Card, make_room: Callable[[], Awaitable[object]]) -> None:
    """What it cannot reach stays in `store.erasing`. Every step can be done twice.

    A full flash does not stop the rest, which may free some room. That error is raised last.
    """
    doomed, failure = store.erasing, None
    is_clean: dict[str, bool] = {}
    for place in {place for places in doomed.values() for place in places}:
        await make_room()
        try:
            is_path = place.startswith("/")
            is_clean[place] = _remove(place) if is_path else _clean(store, card, place)
        except OSError as error:
            is_clean[place] = False
            if error.errno == ENOSPC:
                failure = error
            else:
                log.warning(f"{place} still holds a deleted chat. {explain(error).message}")
        await asyncio.sleep_ms(0)
    for id in doomed:
        store.discard(id)
        await asyncio.sleep_ms(0)
    left = {id: [each for each in doomed[id] if not is_clean[each]] for id in doomed}
    erasing = {id: places for id, places in (store.erasing | left).items() if places}
    if erasing != store.erasing:
        store.save_erasing(erasing)
    if failure:
        raise failure


def _remove(path: str) -> bool:
    """A file that is not there may be on another card."""
    if not packs.is_there(path):
        return False
    files.remove(path)
    return True


def _clean(store: Store, card: Card, name: str) -> bool:
    """FAT cannot replace a file in one step, so a pack on the card comes back to the flash."""
    ledger, number = store.ledger, packs.number_of(name)
    may_be_on_card = number < ledger.copied
    is_gone = ledger.name(number) == name and ledger.is_gone(number)
    if not is_gone:
        if not packs.is_there(packs.locate(name)):
            return not may_be_on_card
        data = packs.read(name)
        kept = packs.blanked(data, lambda id: id in store.erasing)
        is_gone = not kept.strip()
        if not is_gone and (kept != data or packs.locate(name) != packs.flash_path(name)):
            gzip.write(packs.flash_path(name), kept)
        ledger.note_change(number, is_gone)
    if is_gone:
        files.remove(packs.flash_path(name))
    if card.state == "ready":  # A restore may have left a copy that the ledger does not know.
        files.remove(packs.card_path(name))
    return not may_be_on_card or card.state == "ready"
