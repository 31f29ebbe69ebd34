"""The page of one file: a preview of its text, picture or sound."""

from typing import TYPE_CHECKING, Protocol

import lvgl as lv

from apps.files import card_pages, changes, policy
from apps.files.pixels import page_pixels
from apps.files.player import Player
from system import files
from system.card_paths import TEXT_EXTENSIONS
from system.errors import HardwareError
from system.text import boundary
from ui import frames, icons, states, theme, widgets, wording
from ui.page import FOOTER_HEIGHT, HEADER_HEIGHT, Page

if TYPE_CHECKING:
    from apps.files.listing import Listing
    from apps.parts import MediaParts
    from system.card import Card

    class Folder(Protocol):
        """What a file's page needs of the list that opened it."""

        IS_ALBUM: bool
        parts: MediaParts
        entries: Listing

        def open(self, index: int) -> None: ...
        def reload(self) -> None: ...


MAX_TEXT_BYTES = 4096
PICTURE_ENDINGS = (".jpg", ".jpeg")
SOUND_ENDING = ".wav"
_STEP_WIDTH = 190


def icon(name: str) -> str:
    ending = policy.split(name)[1].lower()
    if ending in PICTURE_ENDINGS:
        return icons.PICTURE
    if ending == SOUND_ENDING:
        return icons.SOUND
    return icons.TEXT if ending[1:] in TEXT_EXTENSIONS else icons.FILE


def build(page: "Page", view: Folder, index: int, path: str) -> None:
    parts, entry = view.parts, view.entries[index]
    body = page.layout(entry.name)
    widgets.styled(page.title, text_font="bold", height=theme.line_height("bold"))
    facts = _footer(page, view, index)
    facts.set_text(wording.size(entry.size))
    player = Player(page, parts.card, parts.audio, path)
    kind = icon(entry.name)

    async def preview() -> None:
        if page.shell.sections(place := frames.FILE + policy.split(entry.name)[1].lower()):
            page.shell.build_sections(page, place, body, path)
        elif kind == icons.PICTURE:
            await _show_picture(page, body, view, path)
        elif kind == icons.SOUND:
            player.build(body)
        else:
            _show_text(body, parts.card, path)
            if entry.size > MAX_TEXT_BYTES:
                facts.set_text(f"The first {MAX_TEXT_BYTES >> 10} KB of {wording.size(entry.size)}")

    states.waiting(body, "Opening")
    card_pages.leave_with_card(page)
    changes.offer(page, parts.card, path, False, view.reload, player.pause)

    def show() -> None:
        card_pages.work(page, parts.card, preview, lambda error: states.failure(body, error))

    if kind == icons.PICTURE:
        page.on_turn(show)
    else:
        show()


def _footer(page: "Page", view: Folder, index: int) -> lv.obj:
    """Gives the label in its middle."""

    def add_step(text: str, neighbour: int) -> None:
        def step() -> None:
            page.close()
            view.open(neighbour)

        button = widgets.button(footer, text, step, "secondary", width=_STEP_WIDTH)
        button.set_state(lv.STATE.DISABLED, not 0 <= neighbour < len(view.entries))

    footer = page.footer()
    if view.IS_ALBUM:
        add_step("Previous", index - 1)
    facts = widgets.line(
        footer, "", "small", theme.MUTED, flex_grow=1, text_align=lv.TEXT_ALIGN.CENTER
    )
    if view.IS_ALBUM:
        add_step("Next", index + 1)
    return facts


async def _show_picture(page: "Page", body: lv.obj, view: Folder, path: str) -> None:
    width = page.shell.display.width
    height = page.shell.page_height - HEADER_HEIGHT - FOOTER_HEIGHT - theme.SPACE_6
    pixels = page_pixels(page.shell)
    width, height = await view.parts.camera.load(path, pixels, width, height)
    body.clean()
    widgets.styled(body, pad_all=0)
    canvas = widgets.styled(lv.canvas(widgets.centered(body, flex_grow=1)), max_height=widgets.FULL)
    canvas.set_buffer(pixels, width, height, lv.COLOR_FORMAT.RGB565)


def _show_text(body: lv.obj, card: Card, path: str) -> None:
    with card, open(path, "rb") as file:
        data = file.read(MAX_TEXT_BYTES + 1)
    data = files.plain_lines(data[: boundary(data, MAX_TEXT_BYTES)])
    try:
        text = data.replace(b"\t", b"  ").decode()
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise HardwareError("not_text", "This is not UTF-8 text, a JPEG picture or a WAV sound.")
    body.clean()
    if text.strip():
        widgets.paragraph(widgets.card(body), text.rstrip(), "mono")
    else:
        widgets.empty_state(body, icons.TEXT, "Empty file", "There is no text in it.")
