"""The packing of old conversations, the watch on the flash's free space, and its banners."""

from typing import TYPE_CHECKING

from firmware.features.storage import declared as declared

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    from firmware.features.storage.space import Space
    from system import files
    from system.events import CARD
    from ui import icons, theme
    from ui.banners import Banner

    def warn(low: declared.StorageLow) -> None:
        show("storage", Banner(icons.ALERT, theme.WARNING, low["text"], on_tap=space.try_again))

    def inform(freed: declared.StorageFreed) -> None:
        show("storage", Banner(icons.INFO, theme.ACCENT, freed["text"]))

    def is_busy() -> bool:
        # The firmware that an update may yet go back to could not read packs.
        return bool(parts.agent.turns) or parts.attempt.is_on_trial

    events, show = parts.events, parts.shell.banners.show
    space = Space(parts.conversations.store, parts.card, parts.clock, events, is_busy)
    files.watch(space.stir)
    events.after((CARD,), space.try_again)
    events.on(declared.STORAGE_LOW, warn)
    events.on(declared.STORAGE_FREED, inform)
    parts.serve("storage watch", space.run())
