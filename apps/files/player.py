"""The player of a WAV file on the card, which reads it a piece at a time."""

from typing import TYPE_CHECKING

import lvgl as lv

from apps.files import card_pages, wav
from system.errors import HardwareError
from ui import icons, theme, widgets, wording

if TYPE_CHECKING:
    from drivers.audio.path import Audio, Speaker
    from system.card import Card
    from ui.page import Page

PIECE_BYTES = 4096
TICK_MS = 100
_STEPS = 1000
_SLIDER_ROW, _BUTTON = 170, theme.BADGE + theme.SPACE_SMALL


class Player:
    """The controls. A pause gives up the speaker and the file, and keeps only the position."""

    def __init__(self, page: "Page", card: Card, audio: Audio, path: str) -> None:
        self._page = page
        self._card = card
        self._audio = audio
        self._path = path
        self._speaker: Speaker | None = None
        self._start_ms = 0

    def build(self, body: lv.obj) -> None:
        with self._card, open(self._path, "rb") as file:
            self._sound = wav.read(file)
        body.clean()
        face = widgets.centered(body, flex_grow=1, pad_gap=theme.SPACE_SMALL)
        self._time = widgets.figure(face)
        length = wording.length(self._sound.seconds)
        widgets.label(face, "of " + length, "heading", theme.MUTED)
        row = widgets.row(face, pad_hor=theme.SPACE_10)
        widgets.when_turned(
            row, lambda is_wide: row.set_height(theme.TOUCH_MIN if is_wide else _SLIDER_ROW)
        )
        self._slider = widgets.slider(row, 0, _STEPS, 0)
        widgets.on(self._slider, lv.EVENT.VALUE_CHANGED, self._show)
        widgets.on(self._slider, lv.EVENT.RELEASED, self._seek)
        look = {"width": _BUTTON, "height": _BUTTON, "bg_color": theme.PRIMARY}
        button = widgets.icon_button(face, icons.PLAY, self._toggle, **look)
        self._icon = widgets.styled(button.get_child(0), text_font="icon_large")
        self._page.every(TICK_MS, lambda: self._show() if self._speaker else None)
        self._show()

    def pause(self) -> None:
        if self._speaker:
            self._start_ms, self._speaker = self._position_ms(), None
            self._audio.cancel()
            self._show()

    def _toggle(self) -> None:
        if self._speaker:
            self.pause()
        else:
            card_pages.work(self._page, self._card, self._play)

    def _seek(self) -> None:
        chosen_ms, was_playing = self._chosen_ms(), self._speaker is not None
        self.pause()
        self._start_ms = chosen_ms
        self._show()
        if was_playing:
            self._toggle()

    async def _play(self) -> None:
        sound, piece = self._sound, memoryview(bytearray(PIECE_BYTES))
        speaker = self._audio.play(self._page.shell.app.title, sound.rate, sound.channels)
        try:
            with self._card, open(self._path, "rb") as file, speaker:
                self._speaker = speaker
                self._page.shell.banners.clear(self._page)
                self._show()
                left = sound.end - file.seek(sound.offset_at(self._start_ms))
                while left > 0 and (count := file.readinto(piece[:left])):
                    await speaker.write(piece[:count])
                    left -= count
                await speaker.drain()
        except HardwareError as error:
            if error.code != "cancelled":
                raise
        finally:
            if self._speaker is speaker and self._page.is_open:
                self._start_ms, self._speaker = 0, None
                self._show()

    def _position_ms(self) -> int:
        return self._start_ms + (self._speaker.played_ms if self._speaker else 0)

    def _chosen_ms(self) -> int:
        return int(self._slider.get_value()) * self._sound.length_ms // _STEPS

    def _show(self) -> None:
        if self._slider.has_state(lv.STATE.PRESSED):
            position_ms = self._chosen_ms()
        else:
            position_ms = self._position_ms()
            self._slider.set_value(position_ms * _STEPS // max(1, self._sound.length_ms), False)
        widgets.set_text(self._time, wording.length(position_ms // 1000))
        widgets.set_text(self._icon, icons.PAUSE if self._speaker else icons.PLAY)
