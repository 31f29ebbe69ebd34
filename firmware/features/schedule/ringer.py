"""The ringing of a reminder, an alarm or a timer: a card over whatever is open, and a chime."""

import asyncio
from typing import TYPE_CHECKING

import lvgl as lv

from firmware.features.schedule.job import SNOOZE
from system import log, text
from system.errors import Failure, HardwareError
from ui import icons, overlays, theme, widgets, wording

if TYPE_CHECKING:
    from drivers.audio.path import Audio
    from firmware.features.schedule.declared import Reminder
    from firmware.features.schedule.job import JobTask
    from firmware.features.schedule.jobs import Jobs
    from ui.banners import Banners

SNOOZE_S = 5 * 60
CHIMES = 30  # About a minute. The card stays until it is answered.
MAX_WAITING = 64
MAX_SHOWN_BYTES = 280
_NOTES_HZ = (880, 1109, 1319)
_NOTE_MS = 160
_REST_MS = 1500


class Ringer:
    def __init__(self, jobs: Jobs, audio: Audio, banners: Banners) -> None:
        self._jobs = jobs
        self._audio = audio
        self._banners = banners
        self._waiting: list[tuple[Reminder, str]] = []  # With its time. The first is shown.
        self._scrim: lv.obj | None = None
        self._chime: asyncio.Task[None] | None = None

    def ring(self, reminder: Reminder) -> None:
        is_new = all(other["text"] != reminder["text"] for other, _ in self._waiting)
        if is_new and len(self._waiting) < MAX_WAITING:
            self._waiting.append((reminder, wording.time_of_day(self._jobs.clock)))
        self._draw()
        self._silence()
        self._chime = asyncio.create_task(self._sound())

    async def _sound(self) -> None:
        for _ in range(CHIMES):
            try:
                for hz in _NOTES_HZ:
                    await self._audio.tone("Alarm", hz, _NOTE_MS)
            except HardwareError as error:
                if error.code != "busy":  # A recording or a spoken reply may end in time.
                    log.warning(f"A reminder rang without sound: {error}")
                    return
            await asyncio.sleep_ms(_REST_MS)

    def _silence(self) -> None:
        if self._chime:
            self._chime.cancel()
            self._chime = None

    def _dismiss(self) -> None:
        self._silence()
        self._waiting.pop(0)
        self._draw()

    def _snooze(self) -> None:
        shown = self._waiting[0][0]
        task: JobTask = {"do": "remind", "prompt": shown["text"], "title": shown["title"]}
        try:
            self._jobs.add({"in_sec": SNOOZE_S}, task, owner=SNOOZE)
        except Failure as error:
            self._banners.error(f"It was not snoozed. {error}")
        self._dismiss()

    def _draw(self) -> None:
        if self._scrim:
            self._scrim.delete()
            self._scrim = None
        if not self._waiting:
            return
        (shown, time), more = self._waiting[0], len(self._waiting) - 1
        self._scrim = overlays.scrim(lv.OPA._90)
        self._scrim.add_flag(lv.obj.FLAG.CLICKABLE)
        look = {"bg_color": theme.SURFACE, "radius": theme.RADIUS_CARD, "pad_all": theme.SPACE_9}
        card = widgets.outlined(widgets.centered(self._scrim, pad_gap=theme.SPACE_5, **look))
        widgets.badge(card, icons.BELL)
        widgets.paragraph(card, f"{shown['title']} · {time}", "body", theme.MUTED)
        widgets.paragraph(card, text.one_line(shown["text"], MAX_SHOWN_BYTES), "heading")
        notes = [shown["cause"], f"{more} more waiting" if more else ""]
        if any(notes):
            note = text.one_line(" · ".join(filter(None, notes)), MAX_SHOWN_BYTES)
            widgets.paragraph(card, note, "small", theme.WARNING)
        buttons = widgets.row(card, pad_top=theme.SPACE_SMALL)
        if self._jobs.clock.is_set:
            widgets.button(buttons, "Snooze 5 min", self._snooze, "secondary", flex_grow=1)
        widgets.button(buttons, "Dismiss", self._dismiss, flex_grow=1)
