"""The card on which a person allows or denies a risky action."""

import time
from typing import TYPE_CHECKING

import lvgl as lv

from ui import icons, theme, widgets, wording

if TYPE_CHECKING:
    from tools_registry.approvals import Approval, Approvals

# A finger that was already on its way to that spot must not answer.
ARM_AFTER_MS = 500
_LASTING = (("For this chat", "chat"), ("Always", "always"))


class ApprovalCard:
    def __init__(self, parent: lv.obj, approval: Approval, approvals: Approvals) -> None:
        self._approval = approval
        self._approvals = approvals
        self._shown_at = time.ticks_ms()
        self._unarmed: list[lv.obj] = []
        self._seconds_left = -1
        card = self._card = widgets.outlined(widgets.card(parent), theme.WARNING)
        head = widgets.row(card)
        widgets.label(head, icons.SHIELD, "icon", theme.WARNING)
        widgets.line(head, "Allow this?", "heading", flex_grow=1)
        self._time_left = widgets.label(head, "", "small", theme.MUTED)
        widgets.paragraph(card, approval.asks, pad_ver=theme.SPACE_2)
        if approval.text:
            quote = widgets.card(card, bg_color=theme.BACKGROUND, radius=theme.RADIUS_CONTROL)
            widgets.paragraph(quote, approval.text)
        if approval.caution:
            widgets.paragraph(card, approval.caution, "small", theme.WARNING, pad_ver=theme.SPACE_2)
        now = widgets.row(card)
        self._button(now, "Deny", "deny", "secondary")
        self._button(now, "Allow once", "once", "primary")
        if lasting := [each for each in _LASTING if each[1] in approval.answers]:
            widgets.caption(card, f"Or allow “{approval.grant}” without asking:")
            later = widgets.row(card)
            for text, answer in lasting:
                self._button(later, text, answer, "secondary")

    def refresh(self) -> None:
        if self._approval.seconds_left != self._seconds_left:
            self._seconds_left = self._approval.seconds_left
            self._time_left.set_text("Denied in " + wording.minutes(self._seconds_left))
        if time.ticks_diff(time.ticks_ms(), self._shown_at) >= ARM_AFTER_MS:
            while self._unarmed:
                self._unarmed.pop().remove_state(lv.STATE.DISABLED)

    def delete(self) -> None:
        self._card.delete()

    def _button(self, row: lv.obj, text: str, answer: str, kind: str) -> None:
        def choose() -> None:
            self._approvals.answer(self._approval.id, answer)

        button = widgets.button(row, text, choose, kind, flex_grow=1)
        button.add_state(lv.STATE.DISABLED)
        self._unarmed.append(button)
