"""The volume, when replies are spoken, and tests of the speaker and the microphone."""

from typing import TYPE_CHECKING, Any, Awaitable, Callable

import lvgl as lv

from firmware.features.voice.dictation import RATE, loudness
from firmware.features.voice.errors import SpeechError
from firmware.features.voice.pages import speech
from firmware.features.voice.service import TO_SPEECH
from system import keys
from system.errors import HardwareError
from ui import icons, pickers, theme, widgets
from ui.settings import levels
from ui.settings.store import save

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page

SAMPLE = "This is how I sound."
ECHO_MS = 3000
_OWNER = "Settings"
_PIECE_BYTES = 2 * RATE // 10
_CHIME = [(660, 140), (880, 140), (1320, 220)]
_WHEN = (("never", "Never"), ("after_voice", "If I talk"), ("always", "Always"))


def summary(parts: Parts) -> str:
    return f"{parts.settings[keys.VOLUME]}%"


def build(page: "Page", parts: Any) -> None:
    body = page.layout("Sound")
    settings = parts.settings
    volume = levels.slider(page, body, settings, "volume", icons.VOLUME, 0)
    widgets.caption(body, "Speak replies in Chat")
    replies = widgets.column(body, pad_gap=theme.SPACE_SMALL)
    widgets.caption(body, "Tests")
    tests = _Tests(page, body, parts)

    def add_choice(row: Any, value: str, title: str) -> None:
        is_on = value == settings.get("speak_replies")
        pickers.chip(row, title, is_on, lambda: save(page, settings, speak_replies=value))

    def draw_replies() -> None:
        replies.clean()
        row = widgets.row(replies)
        for choice in _WHEN:
            add_choice(row, *choice)
        detail = speech.summary(parts, TO_SPEECH)
        widgets.list_row(
            replies, TO_SPEECH.title, lambda: page.push(speech.build, parts, TO_SPEECH), detail
        )

    widgets.on(volume, lv.EVENT.RELEASED, tests.beep)
    page.after(("settings_changed",), draw_replies)
    draw_replies()


class _Tests:
    def __init__(self, page: "Page", body: Any, parts: Any) -> None:
        self._page = page
        self._parts = parts
        self._is_running = False
        row = widgets.row(body)
        for title, test in (
            ("Speaker", self._chime),
            ("Microphone", self._echo),
            ("Speech", self._say),
        ):
            self._add_button(row, title, test)
        self._status = widgets.caption(body, "")
        self._meter = widgets.column(body, pad_hor=8)
        self._set_level = widgets.progress(self._meter)
        widgets.show(self._meter, False)

    def beep(self) -> None:
        if not self._parts.audio.owner:
            self._start(self._beep)

    def _add_button(self, row: Any, title: str, test: Callable[[], Awaitable[str]]) -> None:
        pickers.chip(row, title, False, lambda: self._start(test))

    def _start(self, test: Callable[[], Awaitable[str]]) -> None:
        async def run() -> None:
            try:
                result = await test()
            except (HardwareError, SpeechError) as error:
                result = ""
                self._page.complain(
                    error.message if isinstance(error, HardwareError) else str(error)
                )
            finally:
                self._is_running = False
            self._status.set_text(result)
            widgets.show(self._meter, False)

        if not self._is_running:
            self._is_running = True
            self._page.shell.banners.clear(self._page)
            self._page.spawn(run)

    async def _beep(self) -> str:
        await self._parts.audio.tone(_OWNER, ms=120)
        return ""

    async def _chime(self) -> str:
        await self._parts.audio.melody(_OWNER, _CHIME)
        return "Three rising notes were played."

    async def _say(self) -> str:
        self._status.set_text("Asking the speech service…")
        await self._parts.voice.say(SAMPLE, _OWNER)
        return f"It said “{SAMPLE}”"

    async def _echo(self) -> str:
        """The sound stays on the device."""
        audio, peak = self._parts.audio, 0
        sound = memoryview(bytearray(2 * RATE * ECHO_MS // 1000))
        with audio.record(_OWNER, RATE) as microphone:
            self._status.set_text("Say something…")
            widgets.show(self._meter)
            for start in range(0, len(sound), _PIECE_BYTES):
                await microphone.read_into(sound[start : start + _PIECE_BYTES])
                peak = max(peak, microphone.level)
                self._set_level(loudness(microphone.level))
        if not peak:
            return "The microphone heard nothing."
        self._status.set_text("Playing it back…")
        widgets.show(self._meter, False)
        with audio.play(_OWNER, RATE) as speaker:
            await speaker.write(sound)
            await speaker.drain()
        return f"The microphone works. Its peak was {peak}%."
