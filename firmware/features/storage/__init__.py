"""The packing of old conversations, and the flash's free space: its watch, banners and blanks."""

from typing import TYPE_CHECKING

from firmware.features.storage import declared as declared

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    from firmware.features.storage.blanks import QUIET_MS, Blanks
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

    def is_quiet() -> bool:
        # A turn that waits for its model or a tool has no use for the processor.
        if parts.audio.owner or any(turn.stalled_ms < QUIET_MS for turn in parts.agent.turns):
            return False
        return not 0 <= parts.shell.drawing.untouched_ms() < QUIET_MS

    blanks = Blanks(is_quiet)
    files.watch(blanks.notice)
    parts.serve("erasing ahead", blanks.run())

    events, show = parts.events, parts.shell.banners.show
    space = Space(parts.conversations.store, parts.card, parts.clock, events, is_busy)
    files.watch(space.stir)
    events.after((CARD,), space.try_again)
    events.on(declared.STORAGE_LOW, warn)
    events.on(declared.STORAGE_FREED, inform)
    parts.serve("storage watch", space.run())
