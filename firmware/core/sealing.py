"""Keeps the stored secrets sealed, and tells the owner of those that are lost."""

import asyncio
from typing import TYPE_CHECKING

from system import files, log, sealed, settings
from system.errors import explain

if TYPE_CHECKING:
    from firmware.parts import Parts

_TRIAL_LOOK_MS = 1000


def attach(parts: Parts) -> None:
    async def seal_old_secrets() -> None:
        while sealed.is_on_trial():
            await asyncio.sleep_ms(_TRIAL_LOOK_MS)
        if sealed.plain or files.exists(sealed.UNFINISHED):
            from system.sealing import seal_all

            stored = [settings.FILE] + parts.channels.files()
            try:
                await seal_all(stored + [f for f in parts.files if isinstance(f, sealed.Sealed)])
            except OSError as error:
                log.warning("Sealing goes on at the next start. " + explain(error).message)

    async def report_losses() -> None:
        """A task, so that its banner covers those of the boot."""
        if titles := ", ".join(sorted(title for title in sealed.lost if title)):
            cause = "The key that protected your secrets is gone."
            parts.shell.banners.error(
                f"{cause} Enter them again in Settings, under: {titles}.", "lost"
            )

    parts.serve("report of lost secrets", report_losses())
    parts.serve("sealing of secrets", seal_old_secrets())
