"""The two speech services' rows in AI services."""

from typing import TYPE_CHECKING

from firmware.features.voice.pages import speech
from firmware.features.voice.service import TO_SPEECH, TO_TEXT
from ui import icons, widgets

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.parts import Parts
    from ui.page import Page


def build(page: Page, parts: Parts, body: lv.obj) -> None:
    widgets.caption(body, "Speech")
    speech.add_row(page, parts.settings, body, TO_TEXT, icons.MICROPHONE)
    speech.add_row(page, parts.settings, body, TO_SPEECH, icons.VOLUME)
