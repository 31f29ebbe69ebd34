"""The ringing of a reminder, an alarm or a timer: a card over whatever is open, and a chime."""

import asyncio
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from firmware.features.schedule.job import NOTICE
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
MAX_OTHERS, MAX_OTHERS_IN_LANDSCAPE = 3, 1  # Shown below the first.
_SHORT_CHARS = 40  # Such words are set large.
_NOTES = [(880, 160), (1109, 160), (1319, 160)]
_UNREAD = ("Read it after unlocking", "")
_REST_MS = 1500
_POLITE_CHIMES = 3  # Another sound has so long to end by itself.
_READING_CHIMES = 10  # Speech has so long, or a stalled service could mute an alarm.
_RECORDING_CHIMES = 4  # Only one in so many sounds, as each is a gap in the recording.


class Ringer:
    """The cards of the jobs that ring. Those with the same words share one.

    Another feature gets it with `parts.feature(Ringer)`, to ring a reminder or to answer one.
    """

    def __init__(self, jobs: Jobs, audio: Audio, shell: Shell) -> None:
        self.is_being_read: Callable[[], bool] = lambda: False  # Aloud, so the chime waits.
        self._shell = shell
        self._jobs = jobs
        self._audio = audio
        self._shown: object = None
        self._scrim: lv.obj | None = None
        self._chime: asyncio.Task[None] | None = None

    @property
    def is_ringing(self) -> bool:
        """Whether a card waits for its answer, other than that of something missed."""
        return bool(self._due())

    def remind(self, title: str, words: str) -> None:
        """Rings once, as an alarm does. The lock screen shows `title`, and not `words`."""
        words = text.one_line(words, MAX_SHOWN_BYTES)
        if all(job.task["prompt"] != words for job in self._jobs.all(NOTICE)):  # Or it still rings.
            self._jobs.notice(title, words)

    def answer(self, snoozes: bool = False) -> None:
        """Dismisses all that rings, or snoozes it."""
        for job in self._due():
            (self._snooze if snoozes else self._dismiss)(job)

    def hush(self) -> None:
        """Ends the chime, and leaves the cards."""
        if self._chime:
            self._chime.cancel()
            self._chime = None

    def ring(self) -> None:
        self.follow()
        self.hush()
        self._chime = asyncio.create_task(self._sound())

    def follow(self) -> None:
        """Shows what is unanswered now."""
        cards = self._cards()
        shown = (cards, self._shell.is_locked, self._shell.is_landscape) if cards else None
        if not cards or cards[0][1]["is_missed"]:
            self.hush()
        if shown != self._shown:
            self._shown = shown
            if self._scrim:
                self._scrim.delete()
                self._scrim = None
            if cards:
                self._draw(cards)

    def _cards(self) -> list[tuple[Job, Ringing]]:
        """The oldest first, and what was missed last."""
        every = [(job, job.ringing) for job in self._jobs.all() if job.ringing]
        every.sort(key=lambda card: (card[1]["is_missed"], card[1]["at"], card[0].id))
        words = [job.ring_words for job, _ in every]
        return [card for index, card in enumerate(every) if words.index(words[index]) == index]

    def _due(self) -> list[Job]:
        return [job for job, ringing in self._cards() if not ringing["is_missed"]]

    async def _sound(self) -> None:
        audio = self._audio
        for count in range(CHIMES):
            if audio.is_recording:
                is_due = count % _RECORDING_CHIMES == 0
            else:
                patience = _READING_CHIMES if self.is_being_read() else _POLITE_CHIMES
                is_due = not audio.owner or count >= patience
            try:
                if is_due:
                    await audio.alert("Alarm", _NOTES)
            except HardwareError as error:
                if error.code != "cancelled":
                    log.warning(f"A reminder rang without sound: {error}")
                return
            await asyncio.sleep_ms(_REST_MS)

    def _dismiss(self, shown: Job) -> None:
        if self._shell.is_locked:  # Its words have not been read yet.
            words = f"{shown.ring_title}: {shown.ring_words}"
            self._shell.banners.show(words, Banner(icons.BELL, theme.ACCENT, words))
        for job in self._jobs.all():
            if job.ringing and job.ring_words == shown.ring_words:
                self._jobs.answer(job)

    def _snooze(self, job: Job) -> None:
        self._jobs.snooze(job, SNOOZE_S)
        self._dismiss(job)

    def _draw(self, cards: list[tuple[Job, Ringing]]) -> None:
        job, ringing = cards[0]
        heading, words, cause = self._texts(job, ringing)
        self._scrim = widgets.styled(overlays.scrim(lv.OPA._90), pad_gap=theme.SPACE_SMALL)
        self._scrim.add_flag(lv.obj.FLAG.CLICKABLE)
        look = {"bg_color": theme.SURFACE, "radius": theme.RADIUS_CARD, "pad_all": theme.SPACE_9}
        card = widgets.outlined(widgets.centered(self._scrim, pad_gap=theme.SPACE_5, **look))
        if len(cards) == 1:
            widgets.badge(card, icons.BELL)
        widgets.paragraph(card, heading, "body", theme.MUTED)
        widgets.paragraph(card, words, "title" if len(words) <= _SHORT_CHARS else "heading")
        if cause:
            widgets.paragraph(card, cause, "small", theme.WARNING)
        buttons = widgets.row(card, pad_top=theme.SPACE_SMALL)
        if not ringing["is_missed"]:
            widgets.button(
                buttons, "Snooze 5 min", lambda: self._snooze(job), "secondary", flex_grow=1
            )
        widgets.button(buttons, "Dismiss", lambda: self._dismiss(job), flex_grow=1)
        end = 1 + (MAX_OTHERS_IN_LANDSCAPE if self._shell.is_landscape else MAX_OTHERS)
        for other in cards[1:end]:
            self._draw_other(self._scrim, *other)
        if more := len(cards[end:]):
            widgets.label(self._scrim, f"{more} more waiting", "small", theme.WARNING)

    def _draw_other(self, parent: lv.obj, job: Job, ringing: Ringing) -> None:
        heading, words, cause = self._texts(job, ringing)
        row = widgets.row(widgets.outlined(widgets.card(parent, pad_ver=theme.SPACE_3)))
        texts = widgets.column(row, flex_grow=1, text_align=lv.TEXT_ALIGN.LEFT)
        widgets.line(texts, heading, "small", theme.MUTED)
        widgets.line(texts, words, "heading")
        if cause:
            widgets.line(texts, cause, "small", theme.WARNING)
        widgets.icon_button(row, icons.CLOSE, lambda: self._dismiss(job), bg_color=theme.RAISED)

    def _texts(self, job: Job, ringing: Ringing) -> list[str]:
        """Its heading, its words and why it rings now."""
        title = "Missed " + job.ring_title.lower() if ringing["is_missed"] else job.ring_title
        time = wording.time_of_day(self._jobs.clock, ringing["at"] or None)
        said = _UNREAD if self._shell.is_locked else (job.ring_words, ringing["cause"])
        return [f"{title} · {time}"] + [text.one_line(each, MAX_SHOWN_BYTES) for each in said]
