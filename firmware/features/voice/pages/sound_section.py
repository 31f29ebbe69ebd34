"""Voice's part of the Sound page: the wake word, spoken replies, and a test of the speech."""

from typing import TYPE_CHECKING, Callable

from firmware.features.voice.declared import SPEAK_REPLIES, WAKE_PHRASE, WAKE_WORD
from firmware.features.voice.pages import speech
from firmware.features.voice.service import TO_SPEECH, TO_TEXT
from firmware.features.voice.speaker import Voice
from system.events import SETTINGS_CHANGED
from ui import pickers, theme, widgets
from ui.settings.store import save

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.core.pages.sound import Test
    from firmware.parts import Parts
    from ui.page import Page

SAMPLE = "This is how I sound."
_WHEN = (("never", "Never"), ("after_voice", "If I talk"), ("always", "Always"))


def build(page: Page, parts: Parts, body: lv.obj, tests: list[tuple[str, Test]]) -> None:
    widgets.caption(body, "Speak replies")
    replies = widgets.stack(body)

    def add_choice(row: lv.obj, value: str, title: str) -> None:
        is_on = value == parts.settings[SPEAK_REPLIES]
        pickers.chip(row, title, is_on, lambda: save(page, parts.settings, speak_replies=value))

    def add_wake_word() -> None:
        is_on = parts.settings[WAKE_WORD]
        look = {"bg_color": theme.SURFACE, "radius": theme.RADIUS_CARD, "pad_ver": theme.SPACE_3}
        row = widgets.row(replies, pad_left=theme.SPACE_LARGE, pad_right=theme.SPACE_3, **look)
        texts = widgets.column(row, flex_grow=1)
        widgets.line(texts, f"Wake on “{WAKE_PHRASE}”")
        widgets.line(texts, "No sound is sent before those words", "small", theme.MUTED)
        pickers.switch(row, is_on, lambda: save(page, parts.settings, wake_word=not is_on))

    def draw() -> None:
        replies.clean()
        row = widgets.row(replies)
        for choice in _WHEN:
            add_choice(row, *choice)
        speech.add_row(page, parts.settings, replies, TO_SPEECH)
        if TO_TEXT.is_configured(parts.settings):
            add_wake_word()
        else:
            speech.add_row(page, parts.settings, replies, TO_TEXT)

    async def say(report: Callable[[str], None]) -> str:
        report("Asking the speech service…")
        await parts.feature(Voice).say(SAMPLE, "Settings")
        return f"It said “{SAMPLE}”"

    tests.append(("Speech", say))
    page.after((SETTINGS_CHANGED,), draw)
    draw()
