"""The page that shows while the microphone is open. Leaving it ends the memo, and keeps it."""

import asyncio
from typing import TYPE_CHECKING, Callable

from apps.recorder import memos, rescue
from system.errors import HardwareError
from ui import icons, theme, widgets, wording
from ui.banners import Banner

if TYPE_CHECKING:
    from apps.parts import AppParts
    from ui.page import Page

TICK_MS = 100
BARS = 31
TALLEST_PX, BAR_PX = 220, 10


def build(page: "Page", parts: AppParts, on_end: Callable[[], object]) -> None:
    take = memos.Take(parts.card, parts.audio, parts.clock)
    face = widgets.centered(page.layout("Recording"), flex_grow=1)
    widgets.when_turned(
        face, lambda is_wide: face.set_style_pad_row(0 if is_wide else theme.SPACE_LARGE, 0)
    )
    elapsed = widgets.figure(face, "0:00")
    meter = widgets.row(face, height=TALLEST_PX, pad_gap=BAR_PX, flex_main_place=widgets.CENTER)
    look = {"width": BAR_PX, "height": BAR_PX, "radius": BAR_PX // 2, "bg_color": theme.DANGER}
    bars = [widgets.box(meter, **look) for _ in range(BARS)]
    widgets.paragraph(face, "Up to two hours. Leaving this page saves it.", "small", theme.MUTED)

    def stop() -> None:
        take.should_stop = True

    def tick() -> None:
        widgets.set_text(elapsed, wording.length(take.seconds))
        bars.append(bars.pop(0))
        bars[-1].move_to_index(BARS - 1)
        # By the root, or else speech would barely move them.
        bars[-1].set_height(max(BAR_PX, int(TALLEST_PX * (take.microphone.level / 100) ** 0.5)))

    async def record() -> None:
        banners = page.shell.banners
        banners.clear(memos.OWNER)
        try:
            await take.run()
        except HardwareError as error:
            message = error.message + _what_is_left(take, error)
            if error.code == "card_removed":  # It outlasts the page.
                asyncio.create_task(rescue.ask_for_card(parts.card, page.shell, message))
            elif error.code != "cancelled":
                banners.error(message, memos.OWNER)
        else:
            if news := _news(take):
                banners.show(memos.OWNER, Banner(icons.INFO, theme.WARNING, news))
        finally:
            page.close()
            on_end()

    widgets.button(page.footer(), "Stop and save", stop, "danger")
    page.every(TICK_MS, tick)
    page.spawn(record)


def _what_is_left(take: memos.Take, error: HardwareError) -> str:
    if take.size < memos.SYNC_BYTES:
        return ""
    is_gone = error.code == "card_removed"
    return " The memo will then be recovered." if is_gone else " The memo so far is saved."


def _news(take: memos.Take) -> str:
    news = []
    if take.seconds >= memos.MAX_SECONDS:
        news.append("The memo reached two hours, and is saved.")
    if take.lost_bytes:
        news.append("The memo has gaps, because the card could not keep up.")
    return " ".join(news)
