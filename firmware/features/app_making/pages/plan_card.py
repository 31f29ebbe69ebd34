"""The card on which a person answers a new app's questions, and confirms or cancels its plan."""

import time
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from firmware.features.app_making.plans import MAX_ANSWER_CHARS, Plans
from system.errors import Failure
from ui import icons, theme, widgets
from ui.chat.approval import ARM_AFTER_MS
from ui.field import TextField

if TYPE_CHECKING:
    from firmware.features.app_making.plans import Plan
    from firmware.parts import Parts
    from ui.chat.chat import Chat
    from ui.page import Page

OWN_ANSWER = "Something else…"


def build(page: Page, parts: Parts, chat: Chat) -> None:
    plans = parts.feature(Plans)
    chat.add_card(
        lambda: None if chat.turn else plans.pending(chat.session_id),
        lambda plan: PlanCard(page, chat, plans, plan),
    )


class PlanCard:
    """One plan in the chat: a question at a time, and then the review."""

    def __init__(self, page: Page, chat: Chat, plans: Plans, plan: Plan) -> None:
        self.plan = plan
        self._page = page
        self._chat = chat
        self._plans = plans
        self._session_id = chat.session_id
        self._answers = plans.draft(plan)
        self._answer_width = lv.pct(48) if page.shell.is_landscape else widgets.FULL
        self._confirm: lv.obj | None = None
        self._card = widgets.outlined(widgets.card(chat.transcript.foot), theme.PRIMARY)
        self._show((self._answers + [""]).index(""))

    def refresh(self) -> None:
        # Build takes the place of Next, so a double tap must not reach it.
        if self._confirm and time.ticks_diff(time.ticks_ms(), self._shown_at) >= ARM_AFTER_MS:
            self._confirm.remove_state(lv.STATE.DISABLED)
            self._confirm = None

    def delete(self) -> None:
        self._card.delete()

    def _show(self, step: int) -> None:
        """The step after the last question is the review."""
        self._step, self._shown_at, self._confirm = step, time.ticks_ms(), None
        count = len(self._answers)
        self._card.clean()
        card, answers = self._halves()
        head = widgets.row(card)
        widgets.label(head, icons.MODEL, "icon", theme.ACCENT)
        widgets.line(head, self.plan["title"], "heading", flex_grow=1)
        place = f"{step + 1} of {count}" if step < count else "Review"
        widgets.label(head, place, "small", theme.MUTED)
        if step in (0, count):
            widgets.paragraph(card, self.plan["summary"], "small", theme.MUTED)
        self._ask(card, answers) if step < count else self._review(answers)

        buttons = widgets.row(card, pad_top=theme.SPACE_2)
        widgets.button(buttons, "Cancel", self._cancel, "secondary", flex_grow=1)
        if step:
            widgets.button(buttons, "Back", lambda: self._show(step - 1), "secondary", flex_grow=1)
        if step < count:
            onward = widgets.button(buttons, "Next", lambda: self._show(step + 1), flex_grow=1)
        else:
            onward = self._confirm = widgets.button(buttons, "Build it", self._build, flex_grow=1)
        onward.set_state(lv.STATE.DISABLED, step == count or not self._answers[step])
        self._chat.transcript.show_card()

    def _halves(self) -> tuple[lv.obj, lv.obj]:
        """Where the question and the buttons go, and where the answers do."""
        if not self._page.shell.is_landscape:
            return self._card, self._card
        self._card.set_flex_flow(lv.FLEX_FLOW.ROW)
        left = widgets.column(
            self._card, flex_grow=4, pad_gap=theme.SPACE_2, pad_right=theme.SPACE_5
        )
        look = {"flex_grow": 5, "flex_flow": lv.FLEX_FLOW.ROW_WRAP, "pad_gap": theme.SPACE_3}
        return left, widgets.box(self._card, **look)

    def _ask(self, card: lv.obj, answers: lv.obj) -> None:
        question, chosen = self.plan["questions"][self._step], self._answers[self._step]
        widgets.paragraph(card, question["question"], "bold", pad_ver=theme.SPACE_1)
        for option in question["options"]:
            self._option(answers, option, option == chosen, self._chooser(option))
        own = "" if chosen in question["options"] else chosen
        self._option(
            answers,
            own or OWN_ANSWER,
            bool(own),
            lambda: self._page.push(_write_answer, question["question"], own, self._choose),
        )

    def _option(
        self, parent: lv.obj, text: str, is_chosen: bool, action: Callable[[], object]
    ) -> None:
        row = widgets.touchable(
            parent,
            action,
            width=self._answer_width,
            bg_color=theme.RAISED,
            border_width=theme.HAIRLINE,
            border_color=theme.ACCENT if is_chosen else theme.RAISED,
            pad_hor=theme.SPACE_6,
            pad_ver=(theme.TOUCH_MIN - theme.line_height("body")) // 2 - theme.HAIRLINE,
        )
        widgets.paragraph(row, text, flex_grow=1)
        if is_chosen:
            widgets.label(row, icons.CHECK, "icon", theme.ACCENT)

    def _review(self, parent: lv.obj) -> None:
        for question, answer in zip(self.plan["questions"], self._answers):
            pair = widgets.column(parent, width=self._answer_width, pad_gap=theme.SPACE_HALF)
            widgets.paragraph(pair, question["question"], "small", theme.ACCENT)
            widgets.paragraph(pair, answer)

    def _chooser(self, answer: str) -> Callable[[], None]:
        return lambda: self._choose(answer)

    def _choose(self, answer: str) -> None:
        if self._plans.pending(self._session_id) is self.plan:  # It may be answered over serial.
            self._answers[self._step] = answer
            self._show(self._step)

    def _cancel(self) -> None:
        if self._plans.pending(self._session_id) is self.plan:
            self._plans.close(self._session_id)

    def _build(self) -> None:
        try:
            go_ahead = self._plans.confirm(self._session_id, self.plan["revision"], self._answers)
        except Failure as refusal:
            self._page.complain(str(refusal))
        else:
            self._chat.composer.send_or_keep(go_ahead)


def _write_answer(page: Page, question: str, text: str, choose: Callable[[str], None]) -> None:
    def save() -> None:
        answer = field.text.strip()
        page.close()
        if answer:
            choose(answer)

    body = page.layout("Your own answer")
    widgets.paragraph(body, question, "bold", pad_all=theme.SPACE_2)
    field = TextField(page, body, "Answer", text=text, max_chars=MAX_ANSWER_CHARS, on_enter=save)
    widgets.button(page.footer(), "Save", save)
    page.focus(field)
