"""claw.card. An app learns the names of pictures and sounds, and never gets their bytes."""

from typing import TYPE_CHECKING

from apps.runtime import places
from system.card import MEDIA, ROOT
from system.card_paths import extension
from system.ordering import ascending
from system.pacing import Pacer

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from system.card import Card

MAX_LISTED = 400


class ClawCard:
    """One run's view of the card."""

    CALLS = ("pictures", "sounds")

    def __init__(self, run: Run, card: Card) -> None:
        self.card = card

    async def pictures(self, folder: object = MEDIA) -> list[str]:
        return await self._listed(folder, places.PICTURES)

    async def sounds(self, folder: object = MEDIA) -> list[str]:
        return await self._listed(folder, places.SOUNDS)

    async def _listed(self, given: object, endings: tuple[str, ...]) -> list[str]:
        """Of too many, the last by name: the camera's are named for their time."""
        folder, names, pacer = places.within(ROOT, given), [], Pacer()
        with self.card:
            for name, is_folder, _ in self.card.entries(folder):
                if not is_folder and extension(name) in endings and not name.startswith("."):
                    names.append(name)
                if len(names) == 2 * MAX_LISTED:
                    names = ascending(names)[MAX_LISTED:]
                await pacer.rest()
        return [f"{folder}/{name}" for name in ascending(names)[-MAX_LISTED:]]
