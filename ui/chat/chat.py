"""Chat, the open conversation: it follows the agent's events, and sends what the user types."""

from typing import TYPE_CHECKING, Callable, Iterator, TypeVar

from agent.events import MESSAGE, TEXT, TEXT_RESET, TURN_FINISHED, TURN_STARTED
from memory.conversations import SESSIONS_CHANGED
from system.errors import Failure
from system.events import SETTINGS_CHANGED, STATUS
from tools_registry.approvals import APPROVAL_REQUESTED, APPROVAL_RESOLVED
from ui import activity, frames, icons, theme, widgets
from ui.banners import Banner
from ui.chat.approval import ApprovalCard
from ui.chat.conversation_list import ConversationList, start_new
from ui.chat.greeting import Greeting
from ui.chat.progress import ProgressCell
from ui.chat.slot import Slot
from ui.chat.transcript import Transcript
from ui.field import TextField

if TYPE_CHECKING:
    from agent.events import TurnEvent, TurnStarted, TurnText, WholeMessage
    from agent.turn import Turn
    from memory.messages import Message
    from system.events import EventKind
    from tools_registry.approvals import Approval
    from ui.chat.slot import SlotCard
    from ui.page import Page
    from ui.parts import ScreenParts

    Subject = TypeVar("Subject")
    Event = TypeVar("Event", bound=TurnEvent)

MAX_MESSAGE_CHARS = 8000
MAX_DRAFTS = 16
NO_MODEL = "There is no model to answer yet. Tap here to set one."


def build(page: Page, parts: ScreenParts) -> None:
    Chat(page, parts)


class Chat:
    """The Chat page. Its sections may use its public names, and add buttons to `footer`."""

    def __init__(self, page: Page, parts: ScreenParts) -> None:
        self.session_id = parts.conversations.current_id
        self.on_leave: list[Callable[[], object]] = []  # Before another conversation opens.
        self._page = page
        self._parts = parts
        self._choose_model = page.opener(page.shell.build, "ui.settings.model")
        self._drafts = page.shell.app.memory
        self._shown_turn: Turn | None = None
        self._slots: list[Slot] = []

        self._body = page.layout("")
        self._switch = widgets.icon_button(page.header, icons.MODEL, self._choose_model)
        self._show_switch()
        widgets.icon_button(page.header, icons.CONVERSATIONS, page.opener(ConversationList, parts))
        widgets.icon_button(page.header, icons.NEW, lambda: start_new(parts.conversations))
        self.transcript = Transcript(page, self._body, reload=self._load)
        self._greeting = Greeting(page, parts.agent, self._submit, self._choose_model)
        self.footer = page.footer()
        self._field = TextField(
            page,
            self.footer,
            "Message",
            max_chars=MAX_MESSAGE_CHARS,
            is_multiline=True,
            enter="Send",
            on_enter=self._send,
        )
        widgets.styled(self._field.frame, flex_grow=1)
        self.add_card(lambda: self.turn, self._show_progress)
        self.add_card(lambda: parts.approvals.waiting_in(self.session_id), self._show_approval)
        page.shell.build_sections(page, frames.CHAT, self)
        widgets.icon_button(self.footer, icons.SEND, self._send, bg_color=theme.PRIMARY)
        page.on_close(self._keep_draft)
        self._enter()
        page.fill(self._start())

    @property
    def turn(self) -> Turn | None:
        return self._parts.agent.turn_in(self.session_id)

    def add_card(
        self, find: Callable[[], Subject | None], build: Callable[[Subject], SlotCard]
    ) -> None:
        """While `find()` gives a subject, shows the card that `build` puts in `transcript.foot`."""
        self._slots.append(Slot(find, build))

    def on_turn(self, kind: EventKind[Event], listener: Callable[[Event], object]) -> None:
        """Gives `listener` the events of this kind that belong to the open conversation."""
        self._page.on_event(
            kind, lambda event: event["session_id"] == self.session_id and listener(event)
        )

    def take_words(self, words: str) -> int | None:
        """Sends them and gives the request's id, or else adds them to the draft."""
        draft = self._field.text.rstrip()
        request_id = None if draft else self._submit(words)
        if not request_id:
            self._field.text = draft
            self._field.insert(" " + words if draft else words)
        return request_id

    def _start(self) -> Iterator[None]:
        self._follow_events()
        self._page.every(250, self._show_work)
        if self._parts.conversations.current_id == self.session_id:
            self._load()
        else:
            self._follow_conversations()
        yield

    def _follow_events(self) -> None:
        page, transcript = self._page, self.transcript
        page.after((SESSIONS_CHANGED,), self._follow_conversations)
        page.after((SETTINGS_CHANGED, STATUS), self._show_greeting_if_empty)
        page.after((SETTINGS_CHANGED,), self._show_switch)
        self.on_turn(TURN_STARTED, self._start_turn)
        self.on_turn(TEXT, self._show_text)
        self.on_turn(TEXT_RESET, lambda event: transcript.drop_stream())
        self.on_turn(MESSAGE, self._show_message)
        self.on_turn(TURN_FINISHED, lambda event: self._end_turn())
        # Progress can come many times a frame, so it waits for the timer.
        page.after((APPROVAL_REQUESTED, APPROVAL_RESOLVED), self._show_work)

    def _enter(self) -> None:
        self.session_id = self._parts.conversations.current_id
        self._page.topic = activity.topic_of(self.session_id)
        self._field.text = self._drafts.pop(self.session_id, "")
        self._show_title()

    def _show_title(self) -> None:
        title = self._parts.conversations.get(self.session_id).title
        self._page.title.set_text(widgets.printable(title))

    def _keep_draft(self) -> None:
        if self._field.text:
            if len(self._drafts) >= MAX_DRAFTS:
                del self._drafts[min(self._drafts)]
            self._drafts[self.session_id] = self._field.text

    def _load(self) -> None:
        conversation = self._parts.conversations.get(self.session_id)
        self._shown_turn = None
        for slot in self._slots:
            slot.clear()
        self.transcript.load(conversation)
        if self.turn and self.turn.text:
            self.transcript.stream(self.turn.text)
        self._show_greeting_if_empty()
        self._show_work()

    def _show_switch(self) -> None:
        widgets.show(self._switch, self._parts.model.has_others)

    def _show_greeting_if_empty(self) -> None:
        is_empty = self.transcript.is_empty and not any(slot.subject for slot in self._slots)
        widgets.show(self._body, not is_empty)
        self._greeting.show(is_empty)

    def _show_work(self) -> None:
        for slot in self._slots:
            if slot.update():
                self._show_greeting_if_empty()
        if self.turn:
            self.transcript.wake()

    def _show_progress(self, turn: Turn) -> ProgressCell:
        self._shown_turn = turn
        return ProgressCell(self.transcript.foot, turn, self._page.shell.edge, self._confirm_stop)

    def _show_approval(self, approval: Approval) -> ApprovalCard:
        self.transcript.follow()
        return ApprovalCard(self.transcript.foot, approval, self._parts.approvals)

    def _follow_conversations(self) -> None:
        conversations = self._parts.conversations
        if conversations.current_id != self.session_id:
            self._keep_draft()
            for leave in self.on_leave:
                leave()
            self._enter()
            self._load()
            self._page.shell.on_navigate()
        else:
            self._show_title()

    def _start_turn(self, event: TurnStarted) -> None:
        if self.transcript.is_full:
            self._load()
        else:
            self.transcript.append({"role": "user", "content": event["text"]})
            self.transcript.follow()
            self._show_greeting_if_empty()
            self._show_work()

    def _show_text(self, event: TurnText) -> None:
        self.transcript.stream(event["text"])
        if self._page.is_in_front:
            self._page.shell.edge.hold()

    def _show_message(self, event: WholeMessage) -> None:
        done: Message = {"receipts": event.get("receipts", []), "caveat": event.get("caveat", "")}
        self.transcript.end_stream(event["text"], done)

    def _end_turn(self) -> None:
        turn, self._shown_turn = self._shown_turn, None
        if turn:
            self.transcript.end_turn(turn)
        self._show_work()

    def _send(self) -> None:
        if self._field.text.strip() and self._submit(self._field.text.strip()):
            self._field.text = ""

    def _submit(self, text: str) -> int | None:
        """Gives the request's id."""
        shell = self._page.shell
        if not self._parts.agent.can_answer:
            banner = Banner(icons.MODEL, theme.WARNING, NO_MODEL, on_tap=self._choose_model)
            shell.banners.show(self._page, banner)
            return None
        try:
            request_id: int = self._parts.agent.submit(text, self.session_id)
        except Failure as refusal:
            self._page.complain(str(refusal))
            return None
        shell.banners.clear(self._page)
        shell.keyboard.hide()
        return request_id

    def _confirm_stop(self) -> None:
        activity.confirm_stop(self._page.shell, self._parts.agent, self.turn)
