"""What is drawn over everything else: the dialog, and the edge that says the agent is at work."""

import time
from typing import Callable

import lvgl as lv

from ui import theme, widgets

SCRIM = 0x080810
PULSE_STEP_MS = 100
HOLD_MS = 600
PULSE_OPACITIES = (255, 249, 232, 208, 182, 158, 141, 135, 141, 158, 182, 208, 232, 249)


def scrim(opacity: int) -> lv.obj:
    """Dims the whole screen, and holds a card in its middle."""
    shade = {"bg_color": SCRIM, "bg_opa": opacity}
    return widgets.centered(lv.layer_top(), height=widgets.FULL, pad_all=theme.SPACE_12, **shade)


class Dialog:
    def __init__(self) -> None:
        self._scrim: lv.obj | None = None
        self.subject: object = None  # What it asks about, so that it can close when that is gone.

    @property
    def is_open(self) -> bool:
        return self._scrim is not None

    def confirm(
        self,
        title: str,
        text: str,
        keep: str,
        proceed: str,
        action: Callable[[], object],
        subject: object = None,
    ) -> None:
        """Asks before a step that cannot be undone. `keep` and `proceed` name the buttons."""

        def proceeded() -> None:
            self.close()
            action()

        self.close()
        self.subject = subject
        self._scrim = scrim(lv.OPA._80)
        widgets.on_tap(self._scrim, self.close)
        card = widgets.outlined(
            widgets.card(self._scrim, pad_all=theme.SPACE_9, max_width=theme.DIALOG)
        )
        card.add_flag(lv.obj.FLAG.CLICKABLE)
        widgets.paragraph(card, title, "heading")
        widgets.paragraph(card, text, "body", theme.MUTED, pad_bottom=theme.SPACE_SMALL)
        buttons = widgets.row(card)
        widgets.button(buttons, keep, self.close, "secondary", flex_grow=1)
        widgets.button(buttons, proceed, proceeded, "danger", flex_grow=1)

    def close(self) -> None:
        if self._scrim:
            self._scrim.delete()
            self._scrim = self.subject = None


class Edge:
    """The screen's edge, as four strips: one border would redraw the whole screen at each step."""

    def __init__(self) -> None:
        self.is_on = False
        self._step = -1
        self._held_at: int | None = None
        self._strips = [
            widgets.box(lv.layer_sys(), bg_color=theme.WARNING, align=side, **size)
            for side, size in (
                (lv.ALIGN.TOP_MID, {"height": theme.THIN_BAR}),
                (lv.ALIGN.BOTTOM_MID, {"height": theme.THIN_BAR}),
                (lv.ALIGN.LEFT_MID, {"width": theme.THIN_BAR, "height": widgets.FULL}),
                (lv.ALIGN.RIGHT_MID, {"width": theme.THIN_BAR, "height": widgets.FULL}),
            )
        ]
        self.turn(False)

    def turn(self, is_on: bool) -> None:
        self.is_on = is_on
        for strip in self._strips:
            widgets.show(strip, is_on)

    def hold(self) -> None:
        """Steadies it for a moment, in which something else moves and needs the frames."""
        self._held_at = time.ticks_ms()

    @property
    def is_held(self) -> bool:
        if self._held_at is not None and time.ticks_diff(time.ticks_ms(), self._held_at) > HOLD_MS:
            self._held_at = None
        return self._held_at is not None

    def pulse(self) -> None:
        step = 0 if self.is_held else time.ticks_ms() // PULSE_STEP_MS % len(PULSE_OPACITIES)
        if self.is_on and step != self._step:
            self._step = step
            for strip in self._strips:
                strip.set_style_bg_opa(PULSE_OPACITIES[step], 0)
