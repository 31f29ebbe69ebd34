"""Watches the flash's free space, and tells the owner about it."""

from typing import TYPE_CHECKING, Any

from firmware.features.storage.space import Space
from system import files
from ui import icons, theme
from ui.banners import Banner

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    space = Space(parts.conversations, parts.card, parts.events, lambda: bool(parts.agent.turns))

    def on_event(event: dict[str, Any]) -> None:
        if event["kind"] == "card":
            space.stir()
        elif event["kind"] == "storage_low":
            banner = Banner(icons.ALERT, theme.WARNING, event["text"], on_tap=space.stir)
            parts.shell.banners.show("storage", banner)
        elif event["kind"] == "storage_freed":
            parts.shell.banners.show("storage", Banner(icons.INFO, theme.ACCENT, event["text"]))

    files.watch(space.stir)
    parts.events.subscribe(on_event)
    parts.serve("storage watch", space.run())
