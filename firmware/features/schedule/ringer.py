"""The ringing of a reminder, an alarm or a timer: a card over whatever is open, and a chime."""

import asyncio
from typing import TYPE_CHECKING

import lvgl as lv

from system import log, text
from system.errors import HardwareError
from ui import icons, overlays, theme, widgets, wording
from ui.banners import Banner

if TYPE_CHECKING:
    from drivers.audio.path import Audio
    from firmware.features.schedule.job import Job, Ringing
    from firmware.features.schedule.jobs import Jobs
    from ui.shell import Shell

SNOOZE_S = 5 * 60
CHIMES = 30  # About a minute. The card stays until it is answered.
MAX_SHOWN_BYTES = 280
_NOTES = [(880, 160), (1109, 160), (1319, 160)]
_UNREAD = ("Read it after unlocking", "")
_REST_MS = 1500
_POLITE_CHIMES = 3  # Another sound has so long to end by itself.
_RECORDING_CHIMES = 4  # Only one in so many sounds, as each is a gap in the recording.


class Ringer:
    """The card of the first job that rings. Those with the same words share one."""

    def __init__(self, jobs: Jobs, audio: Audio, shell: Shell) -> None:
        self._shell = shell
        self._jobs = jobs
        self._audio = audio
        self._shown: object = None
        self._scrim: lv.obj | None = None
        self._chime: asyncio.Task[None] | None = None

    def ring(self) -> None:
        self.follow()
        self._silence()
        self._chime = asyncio.create_task(self._sound())

    def follow(self) -> None:
        """Shows what is unanswered now."""
        cards = [(job, job.ringing) for job in self._jobs.all() if job.ringing]
        cards.sort(key=lambda card: (card[1]["is_missed"], card[1]["at"], card[0].id))
        count = len({job.task["prompt"] for job, _ in cards})
        shown = (cards[0], count, self._shell.is_locked) if cards else None
        if not cards or cards[0][1]["is_missed"]:
            self._silence()
        if shown != self._shown:
            self._shown = shown
            if self._scrim:
                self._scrim.delete()
                self._scrim = None
            if cards:
                self._draw(cards[0][0], cards[0][1], count - 1)

    async def _sound(self) -> None:
        audio = self._audio
        for count in range(CHIMES):
            if audio.is_recording:
                is_due = count % _RECORDING_CHIMES == 0
            else:
                is_due = not audio.owner or count >= _POLITE_CHIMES
            try:
                if is_due:
                    await audio.alert("Alarm", _NOTES)
            except HardwareError as error:
                if error.code != "cancelled":
                    log.warning(f"A reminder rang without sound: {error}")
                return
            await asyncio.sleep_ms(_REST_MS)

    def _silence(self) -> None:
        if self._chime:
            self._chime.cancel()
            self._chime = None

    def _dismiss(self, shown: Job) -> None:
        self._silence()
        if self._shell.is_locked:  # Its words have not been read yet.
            words = f"{shown.ring_title}: {shown.task['prompt']}"
            self._shell.banners.show(words, Banner(icons.BELL, theme.ACCENT, words))
        for job in self._jobs.all():
            if job.ringing and job.task["prompt"] == shown.task["prompt"]:
                self._jobs.answer(job)

    def _snooze(self, job: Job) -> None:
        self._jobs.snooze(job, SNOOZE_S)
        self._dismiss(job)

    def _draw(self, job: Job, ringing: Ringing, more: int) -> None:
        clock, is_missed = self._jobs.clock, ringing["is_missed"]
        title = "Missed " + job.ring_title.lower() if is_missed else job.ring_title
        time = wording.time_of_day(clock, ringing["at"] or None)
        self._scrim = overlays.scrim(lv.OPA._90)
        self._scrim.add_flag(lv.obj.FLAG.CLICKABLE)
        look = {"bg_color": theme.SURFACE, "radius": theme.RADIUS_CARD, "pad_all": theme.SPACE_9}
        card = widgets.outlined(widgets.centered(self._scrim, pad_gap=theme.SPACE_5, **look))
        widgets.badge(card, icons.BELL)
        widgets.paragraph(card, f"{title} · {time}", "body", theme.MUTED)
        words, cause = _UNREAD if self._shell.is_locked else (job.task["prompt"], ringing["cause"])
        widgets.paragraph(card, text.one_line(words, MAX_SHOWN_BYTES), "heading")
        notes = [cause, f"{more} more waiting" if more else ""]
        if any(notes):
            note = text.one_line(" · ".join(filter(None, notes)), MAX_SHOWN_BYTES)
            widgets.paragraph(card, note, "small", theme.WARNING)
        buttons = widgets.row(card, pad_top=theme.SPACE_SMALL)
        if clock.is_set and not is_missed:
            widgets.button(
                buttons, "Snooze 5 min", lambda: self._snooze(job), "secondary", flex_grow=1
            )
        widgets.button(buttons, "Dismiss", lambda: self._dismiss(job), flex_grow=1)
