"""The open conversation: it follows the agent's events, and sends what the user types."""

from typing import TYPE_CHECKING, Any

from firmware.features.app_making.pages.plan_card import PlanCard
from firmware.features.voice.pages.talk import Talk
from system.errors import Failure
from ui import activity, icons, theme, widgets
from ui.banners import Banner
from ui.chat import conversation_list
from ui.chat.approval import ApprovalCard
from ui.chat.greeting import Greeting
from ui.chat.progress import ProgressCell
from ui.chat.transcript import Transcript
from ui.field import Field
from ui.settings import model

if TYPE_CHECKING:
    from ui.page import Page

MAX_MESSAGE_CHARS = 8000
MAX_DRAFTS = 16
NO_MODEL = "There is no model to answer yet. Tap here to set one."


def build(page: "Page", parts: Any) -> None:
    Chat(page, parts)


class Chat:
    def __init__(self, page: "Page", parts: Any) -> None:
        self._page = page
        self._parts = parts
        self._drafts = page.shell.app.memory
        self._session_id = parts.conversations.current_id
        self._progress: ProgressCell | None = None
        self._approval: ApprovalCard | None = None
        self._plan: PlanCard | None = None

        self._body = page.layout("")
        widgets.icon_button(page.header, icons.CONVERSATIONS, self._list_conversations)
        widgets.icon_button(page.header, icons.NEW, lambda: conversation_list.start_new(parts))
        self._transcript = Transcript(page, self._body, reload=self._load)
        self._greeting = Greeting(page, parts, self._submit, self._choose_model)
        footer = page.footer()
        self._field = Field(
            page,
            footer,
            "Message",
            max_chars=MAX_MESSAGE_CHARS,
            is_multiline=True,
            enter="Send",
            on_enter=self._send,
        )
        widgets.styled(self._field.frame, flex_grow=1)
        self._talk = Talk(page, parts, footer, self._take_words)
        widgets.icon_button(footer, icons.SEND, self._send, bg_color=theme.PRIMARY)

        page.on_event(self._on_event)
        page.on_close(self._keep_draft)
        page.every(250, self._show_work)
        self._enter()

    def _enter(self) -> None:
        self._session_id = self._parts.conversations.current_id
        self._page.topic = activity.topic_of(self._session_id)
        self._field.text = self._drafts.pop(self._session_id, "")
        self._load()

    def _keep_draft(self) -> None:
        if self._field.text:
            if len(self._drafts) >= MAX_DRAFTS:
                del self._drafts[min(self._drafts)]
            self._drafts[self._session_id] = self._field.text

    def _load(self) -> None:
        conversation = self._parts.conversations.get(self._session_id)
        self._page.title.set_text(widgets.printable(conversation.title))
        self._progress = self._approval = self._plan = None
        self._transcript.load(conversation)
        turn = self._turn()
        if turn and turn.text:
            self._transcript.stream(turn.text)
        self._show_greeting_if_empty()
        self._show_work()

    def _turn(self) -> Any:
        return self._parts.agent.turn_in(self._session_id)

    def _show_greeting_if_empty(self) -> None:
        is_empty = self._transcript.is_empty and not self._plan
        widgets.show(self._body, not is_empty)
        self._greeting.show(is_empty)

    def _show_work(self) -> None:
        turn, foot = self._turn(), self._transcript.foot
        approval = self._parts.approvals.waiting_in(self._session_id)
        if self._progress and self._progress.turn is not turn:
            self._progress.delete()
            self._progress = None
        if self._approval and self._approval.approval is not approval:
            self._approval.delete()
            self._approval = None
        if turn and not self._progress:
            self._progress = ProgressCell(foot, turn, self._confirm_stop)
        if approval and not self._approval:
            self._approval = ApprovalCard(foot, approval, self._parts.approvals)
            self._transcript.follow()
        for cell in (self._progress, self._approval):
            if cell:
                cell.refresh()
                self._transcript.wake()
        self._show_plan(None if turn else self._parts.plans.pending(self._session_id))

    def _show_plan(self, plan: Any) -> None:
        if self._plan and self._plan.plan is not plan:
            self._plan.delete()
            self._plan = None
            self._show_greeting_if_empty()
        if plan and not self._plan:
            plans = self._parts.plans
            self._plan = PlanCard(self._page, self._transcript, plans, self._session_id, plan)
            self._show_greeting_if_empty()
        if self._plan:
            self._plan.refresh()

    def _on_event(self, event: dict[str, Any]) -> None:
        kind = event["kind"]
        if kind == "sessions_changed":
            self._follow_conversations()
        elif kind in ("settings_changed", "status"):
            self._show_greeting_if_empty()
        elif event.get("session_id") == self._session_id:
            self._on_turn_event(kind, event)
            self._talk.replies.on_event(event)

    def _follow_conversations(self) -> None:
        conversations = self._parts.conversations
        if conversations.current_id != self._session_id:
            self._keep_draft()
            self._talk.stop()
            self._enter()
            self._page.shell.on_navigate()
        else:
            self._page.title.set_text(widgets.printable(conversations.get(self._session_id).title))

    def _on_turn_event(self, kind: str, event: dict[str, Any]) -> None:
        transcript = self._transcript
        if kind == "text":
            transcript.stream(event["text"])
        elif kind == "text_reset":
            transcript.drop_stream()
        elif kind == "message":
            transcript.end_stream(event["text"])
        elif kind == "turn_started" and transcript.is_full:
            self._load()
        elif kind == "turn_started":
            transcript.append({"role": "user", "content": event["text"]})
            transcript.follow()
            self._show_greeting_if_empty()
        elif kind == "turn_finished" and self._progress:
            transcript.end_turn(self._progress.turn)
        # Progress can come many times a frame, so it waits for the timer.
        if kind not in ("text", "progress"):
            self._show_work()

    def _send(self) -> None:
        if self._field.text.strip() and self._submit(self._field.text.strip()):
            self._field.text = ""

    def _take_words(self, words: str) -> int | None:
        """They join a draft if there is one, and become one if they cannot be sent."""
        draft = self._field.text.rstrip()
        request_id = None if draft else self._submit(words)
        if not request_id:
            self._field.text = draft
            self._field.insert(" " + words if draft else words)
        return request_id

    def _submit(self, text: str) -> int | None:
        """Gives the request's id."""
        shell = self._page.shell
        if not self._parts.agent.can_answer:
            banner = Banner(icons.MODEL, theme.WARNING, NO_MODEL, on_tap=self._choose_model)
            shell.banners.show(self._page, banner)
            return None
        try:
            request_id: int = self._parts.agent.submit(text, self._session_id)
        except Failure as refusal:
            self._page.complain(str(refusal))
            return None
        shell.banners.clear(self._page)
        shell.keyboard.hide()
        return request_id

    def _confirm_stop(self) -> None:
        activity.confirm_stop(self._page.shell, self._parts.agent, self._turn())

    def _choose_model(self) -> None:
        self._page.push(model.build, self._parts)

    def _list_conversations(self) -> None:
        self._page.push(conversation_list.build, self._parts)
