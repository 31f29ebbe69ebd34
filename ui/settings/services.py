"""AI services: the model, speech, what the model may remember by itself, and the tests."""

from typing import TYPE_CHECKING, Any

from firmware.features.voice.pages import speech
from firmware.features.voice.service import TO_SPEECH, TO_TEXT, Direction
from ui import icons, pickers, theme, widgets
from ui.settings import model
from ui.settings.store import save

if TYPE_CHECKING:
    from ui.page import Page
    from ui.parts import ScreenParts

_MEMORY = "Ask the model, while the device is idle, what in your chats is worth keeping."


def summary(parts: ScreenParts) -> str:
    return model.summary(parts)


def build(page: "Page", parts: Any) -> None:
    body = page.layout("AI services")
    settings = parts.settings

    def add_speech(direction: Direction, icon: str) -> None:
        def open_page() -> None:
            page.push(speech.build, parts, direction)

        widgets.list_row(body, direction.title, open_page, speech.summary(parts, direction), icon)

    def toggle_memory() -> None:
        save(page, settings, consolidate_memory=not settings.get("consolidate_memory"))

    def open_tests() -> None:
        from firmware.features.ai_tests.pages import ai_tests

        page.push(ai_tests.build, parts)

    def draw() -> None:
        body.clean()
        name = model.summary(parts)
        widgets.list_row(body, "Model", lambda: page.push(model.build, parts), name, icons.MODEL)
        widgets.list_row(body, "AI Tests", open_tests, "Speed, tools and token usage", icons.GAUGE)
        widgets.caption(body, "Speech")
        add_speech(TO_TEXT, icons.MICROPHONE)
        add_speech(TO_SPEECH, icons.VOLUME)
        widgets.caption(body, "Memory")
        card = widgets.card(body, radius=theme.RADIUS_CONTROL, pad_ver=18, pad_right=16)
        row = widgets.row(card, pad_gap=24)
        widgets.label(row, icons.BRAIN, "icon", theme.ACCENT)
        texts = widgets.column(row, flex_grow=1, pad_gap=2)
        widgets.line(texts, "Learn from chats")
        widgets.paragraph(texts, _MEMORY, "small", theme.MUTED)
        pickers.switch(row, settings.get("consolidate_memory"), toggle_memory)

    draw()
    page.after(("settings_changed",), draw)
