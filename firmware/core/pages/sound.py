"""The Sound page: the volume, the sections that features add, and tests."""

from typing import TYPE_CHECKING, Awaitable, Callable

import lvgl as lv

from system import keys
from system.errors import Failure
from ui import frames, icons, pickers, theme, widgets
from ui.settings import levels

if TYPE_CHECKING:
    from drivers.audio.path import Audio
    from firmware.parts import Parts
    from ui.page import Page

    # It gets the function that reports its progress, and gives its result.
    Test = Callable[[Callable[[str], None]], Awaitable[str]]

ECHO_MS = 3000
ECHO_RATE = 16_000
_OWNER = "Settings"
_PIECE_BYTES = 2 * ECHO_RATE // 10
_CHIME = [(660, 140), (880, 140), (1320, 220)]


def summary(parts: Parts) -> str:
    return f"{parts.settings[keys.VOLUME]}%"


def build(page: Page, parts: Parts) -> None:
    body = page.layout("Sound")
    volume = levels.slider(page, body, parts.settings, keys.VOLUME, icons.VOLUME, 0)
    added: list[tuple[str, Test]] = []
    page.shell.build_sections(page, frames.SOUND, body, added)
    widgets.on(volume, lv.EVENT.RELEASED, _Tests(page, body, parts.audio, added).beep)


class _Tests:
    """A row of buttons, each of which runs a test, and the last test's result."""

    def __init__(
        self, page: Page, body: lv.obj, audio: Audio, added: list[tuple[str, Test]]
    ) -> None:
        self._page = page
        self._audio = audio
        self._is_running = False
        widgets.caption(body, "Tests")
        row = widgets.row(body)
        self._add_button(row, "Speaker", self._chime)
        self._add_button(row, "Microphone", self._echo)
        for title, test in added:
            self._add_button(row, title, test)
        self._status = widgets.caption(body, "")
        self._meter = widgets.column(body, pad_hor=theme.SPACE_2)
        self._set_level = widgets.sound_meter(self._meter)
        widgets.show(self._meter, False)

    def beep(self) -> None:
        if not self._audio.owner:
            self._start(self._beep)

    def _add_button(self, row: lv.obj, title: str, test: Test) -> None:
        pickers.chip(row, title, False, lambda: self._start(test))

    def _start(self, test: Test) -> None:
        async def run() -> None:
            try:
                result = await test(self._status.set_text)
            except Failure as error:
                result = ""
                self._page.complain(error.message)
            finally:
                self._is_running = False
            self._status.set_text(result)
            widgets.show(self._meter, False)

        if not self._is_running:
            self._is_running = True
            self._page.shell.banners.clear(self._page)
            self._page.spawn(run)

    async def _beep(self, report: Callable[[str], None]) -> str:
        await self._audio.tone(_OWNER, ms=120)
        return ""

    async def _chime(self, report: Callable[[str], None]) -> str:
        await self._audio.melody(_OWNER, _CHIME)
        return "Three rising notes were played."

    async def _echo(self, report: Callable[[str], None]) -> str:
        """The sound stays on the device."""
        peak = 0
        sound = memoryview(bytearray(2 * ECHO_RATE * ECHO_MS // 1000))
        with self._audio.record(_OWNER, ECHO_RATE) as microphone:
            report("Say something…")
            widgets.show(self._meter)
            for start in range(0, len(sound), _PIECE_BYTES):
                await microphone.read_into(sound[start : start + _PIECE_BYTES])
                peak = max(peak, microphone.level)
                self._set_level(microphone.level)
        if not peak:
            return "The microphone heard nothing."
        report("Playing it back…")
        widgets.show(self._meter, False)
        with self._audio.play(_OWNER, ECHO_RATE) as speaker:
            await speaker.write(sound)
            await speaker.drain()
        return f"The microphone works. Its peak was {peak}%."
