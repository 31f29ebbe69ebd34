"""The card on which a person allows or denies a risky action."""

import time
from typing import TYPE_CHECKING

import lvgl as lv

from ui import icons, theme, widgets, wording

if TYPE_CHECKING:
    from tools_registry.approvals import Approval, Approvals
    from ui.chat.transcript import Transcript

# A finger that was already on its way to that spot must not answer.
ARM_AFTER_MS = 500
_LEAST_LINES = 2
_ENOUGH_LINES = 6  # Of its text. Past these it leaves room for the cards above.
_LASTING = (("For this chat", "chat"), ("Always", "always"))


class ApprovalCard:
    """It fits the view, so that whoever sees Allow sees what is asked. A long text scrolls."""

    def __init__(self, transcript: Transcript, approval: Approval, approvals: Approvals) -> None:
        self._approval = approval
        self._approvals = approvals
        self._shown_at = time.ticks_ms()
        self._unarmed: list[lv.obj] = []
        self._seconds_left = -1
        self._transcript = transcript
        self._fitted_to = 0, 0
        flow = lv.FLEX_FLOW.ROW if transcript.is_wide else lv.FLEX_FLOW.COLUMN
        self._card = widgets.outlined(widgets.card(transcript.foot), theme.WARNING)
        widgets.styled(self._card, flex_flow=flow, pad_column=theme.SPACE_9)
        self._add_question(widgets.stack(self._card, flex_grow=int(transcript.is_wide)))
        self._add_answers(widgets.stack(self._card, flex_grow=int(transcript.is_wide)))

    def refresh(self) -> None:
        if self._measure() != self._fitted_to:
            self._fit()
        if self._approval.seconds_left != self._seconds_left:
            self._seconds_left = self._approval.seconds_left
            self._time_left.set_text("Denied in " + wording.minutes(self._seconds_left))
        if time.ticks_diff(time.ticks_ms(), self._shown_at) >= ARM_AFTER_MS:
            while self._unarmed:
                self._unarmed.pop().remove_state(lv.STATE.DISABLED)

    def delete(self) -> None:
        self._card.delete()

    def _add_question(self, parent: lv.obj) -> None:
        approval = self._approval
        head = widgets.row(parent)
        widgets.label(head, icons.SHIELD, "icon", theme.WARNING)
        widgets.line(head, "Allow this?", "heading", flex_grow=1)
        self._time_left = widgets.label(head, "", "small", theme.MUTED)
        self._scope = widgets.paragraph(parent, approval.action.scope, "bold")
        widgets.show(self._scope, False)
        details = self._details = widgets.stack(parent, pad_right=theme.SPACE_5)
        widgets.styled(widgets.with_scrollbar(details), lv.PART.SCROLLBAR, bg_color=theme.WARNING)
        details.add_flag(lv.obj.FLAG.CLICKABLE | lv.obj.FLAG.SCROLLABLE)
        details.set_scroll_dir(lv.DIR.VER)
        widgets.paragraph(details, approval.asks, pad_ver=theme.SPACE_2)
        if approval.text:
            quote = widgets.card(details, bg_color=theme.BACKGROUND, radius=theme.RADIUS_CONTROL)
            widgets.paragraph(quote, approval.text)
        if approval.caution:
            look = {"pad_ver": theme.SPACE_2}
            widgets.paragraph(parent, approval.caution, "small", theme.WARNING, **look)

    def _add_answers(self, parent: lv.obj) -> None:
        now = widgets.row(parent)
        self._button(now, "Deny", "deny", "secondary")
        self._button(now, "Allow once", "once", "primary")
        if lasting := [each for each in _LASTING if each[1] in self._approval.answers]:
            widgets.caption(parent, f"Or allow “{self._approval.grant}” without asking:")
            later = widgets.row(parent)
            for text, answer in lasting:
                self._button(later, text, answer, "secondary")

    def _measure(self) -> tuple[int, int]:
        """The view's height, and how much of it the cards above this one would take."""
        return self._transcript.room, self._transcript.foot.get_height() - self._card.get_height()

    def _fit(self) -> None:
        self._card.update_layout()
        room, others = self._fitted_to = self._measure()
        line = theme.line_height("body")
        if self._details.get_height() > _ENOUGH_LINES * line or self._card.get_height() > room:
            widgets.show(self._scope, self._approval.action.scope)  # As a long address's host.
            self._card.update_layout()
        most = self._details.get_height() + room - self._card.get_height()
        height = max(most - others, min(most, _ENOUGH_LINES * line), _LEAST_LINES * line)
        self._details.set_style_max_height(height, 0)
        self._transcript.show_card()

    def _button(self, row: lv.obj, text: str, answer: str, kind: str) -> None:
        def choose() -> None:
            self._approvals.answer(self._approval.id, answer)

        button = widgets.button(row, text, choose, kind, flex_grow=1)
        button.add_state(lv.STATE.DISABLED)
        self._unarmed.append(button)
