"""The banner that says why the screen shows empty boxes."""

import time
from typing import TYPE_CHECKING

from firmware.features.fonts.declared import FONT_PACK
from ui import icons, theme
from ui.banners import Banner

if TYPE_CHECKING:
    from firmware.features.fonts.pack import FontPack
    from ui.shell import Shell

PAGE = "firmware.features.fonts.pages.fonts"
_AGAIN_AFTER_MS = 3_600_000


class MissingNotice:
    """It comes once an hour at most, since the boxes may stay for longer."""

    def __init__(self, shell: Shell, pack: FontPack) -> None:
        self._shell = shell
        self._pack = pack
        self._told_at: int | None = None
        shell.events.after((FONT_PACK,), self._withdraw)

    def tell(self, code: int) -> None:
        shell, now = self._shell, time.ticks_ms()
        if self._pack.state == "loading":
            return
        if self._told_at is not None and 0 <= time.ticks_diff(now, self._told_at) < _AGAIN_AFTER_MS:
            return
        self._told_at = now
        can_help = self._pack.state != "ready" and _is_east_asian(code)
        text = "Tap to add the font pack." if can_help else "The Web UI can show them."
        title = "Some characters are missing"
        on_tap = (lambda: shell.push(shell.build, PAGE)) if can_help else None
        shell.banners.show(self, Banner(icons.LANGUAGES, theme.WARNING, text, title, on_tap))

    def _withdraw(self) -> None:
        self._told_at = None
        self._shell.banners.clear(self)
        self._shell.display.take_missing()


def _is_east_asian(code: int) -> bool:
    return 0x3000 <= code <= 0xD7A3 or 0xFF00 <= code <= 0xFFEF
