"""What a pulled card or a power cut left of a memo becomes one as soon as the card is there."""

from typing import TYPE_CHECKING

from apps.recorder import memos
from system.errors import HardwareError
from ui import icons, theme, wording
from ui.banners import Banner

if TYPE_CHECKING:
    from apps.parts import MediaParts
    from system.card import Card
    from ui.shell import Shell

RECOVERED, PULLED = "memo recovered", "memo's card pulled"  # The keys of banners.
LOOK_MS = 2000
LOOKS = 150  # Five minutes of a lit screen. Asking an empty slot stalls the loop.


async def recover(parts: MediaParts, shell: Shell) -> None:
    try:
        count = await memos.recover(parts.card, parts.audio)
    except HardwareError:
        return  # The card has gone again. Its return brings another try.
    if count:
        news = f"Recovered {wording.count(count, 'interrupted memo')}."
        banner = Banner(icons.CHECKED, theme.SUCCESS, news, on_tap=lambda: shell.open("recorder"))
        shell.banners.show(RECOVERED, banner)


async def ask_for_card(card: Card, shell: Shell, request: str) -> None:
    """Shows `request` for as long as it looks for the card."""
    shell.banners.error(request, PULLED)
    for _ in range(LOOKS):
        await shell.rest.pause(LOOK_MS)
        if card.check() != "absent":
            break
    shell.banners.clear(PULLED)
