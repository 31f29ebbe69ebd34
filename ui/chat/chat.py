"""Chat, the open conversation: it follows the agent's events, and sends what the user types."""

from typing import TYPE_CHECKING, Callable, Iterator, TypeVar

from agent.events import MESSAGE, QUEUE_CHANGED, TEXT, TEXT_RESET, TURN_FINISHED, TURN_STARTED
from memory.conversations import SESSIONS_CHANGED
from system.events import SCREEN_TURN, SETTINGS_CHANGED, STATUS
from tools_registry.approvals import APPROVAL_REQUESTED, APPROVAL_RESOLVED
from ui import activity, frames, icons, theme, widgets
from ui.chat.approval import ApprovalCard
from ui.chat.composer import Composer
from ui.chat.conversation_list import ConversationList, start_new
from ui.chat.greeting import Greeting
from ui.chat.progress import ProgressCell
from ui.chat.slot import Slot
from ui.chat.transcript import Transcript

if TYPE_CHECKING:
    from agent.backlog import Backlog, Unsent
    from agent.events import TurnEvent, TurnStarted, TurnText, WholeMessage
    from agent.setback import Setback
    from agent.turn import Turn
    from memory.messages import Message
    from system.events import EventKind
    from tools_registry.approvals import Approval
    from ui.chat.slot import SlotCard
    from ui.page import Page
    from ui.parts import ScreenParts

    Subject = TypeVar("Subject")
    Event = TypeVar("Event", bound=TurnEvent)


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
        self._setback: Setback | None = None
        self._shown_turn: Turn | None = None
        self._slots: list[Slot] = []

        self._body = page.layout("")
        self._switch = widgets.icon_button(page.header, icons.MODEL, self._choose_model)
        self._show_switch()
        widgets.icon_button(page.header, icons.CONVERSATIONS, page.opener(ConversationList, parts))
        widgets.icon_button(page.header, icons.NEW, lambda: start_new(parts.conversations))
        self.transcript = Transcript(page, self._body, self._load, self._streamed)
        self.footer = page.footer()
        self.composer = Composer(page, self.footer, parts, self._choose_model)
        self.take_words = self.composer.take_words
        self._greeting = Greeting(page, parts.agent, self.composer.send, self._choose_model)
        self.footer.move_to_index(-1)
        self.add_card(lambda: self.turn, self._show_progress)
        self.add_card(lambda: parts.backlog if self._unsent() else None, self._show_unsent)
        self.add_card(lambda: parts.approvals.waiting_in(self.session_id), self._show_approval)
        self.add_card(self._find_setback, self._show_remedies)
        page.shell.build_sections(page, frames.CHAT, self)
        widgets.icon_button(
            self.footer, icons.SEND, self.composer.send_typed, bg_color=theme.PRIMARY
        )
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
        page.after((SCREEN_TURN,), self._lay_out_again)
        # Progress can come many times a frame, so it waits for the timer.
        self.on_turn(APPROVAL_REQUESTED, self._show_newest)
        self.on_turn(APPROVAL_RESOLVED, self._show_newest)
        self.on_turn(QUEUE_CHANGED, self._show_newest)

    def _enter(self) -> None:
        self.session_id = self._parts.conversations.current_id
        self._page.topic = activity.topic_of(self.session_id)
        self.composer.enter(self.session_id)
        self._show_title()

    def _show_title(self) -> None:
        title = self._parts.conversations.get(self.session_id).title
        self._page.title.set_text(widgets.printable(title))

    def _load(self, keeps_place: bool = False) -> None:
        conversation = self._parts.conversations.get(self.session_id)
        self._shown_turn = None
        for slot in self._slots:
            slot.clear()
        self.transcript.load(conversation, keeps_place)
        self._look_for_setback()
        self._show_greeting_if_empty()

    def _lay_out_again(self) -> None:
        self.transcript.note_place()
        self.transcript.forget_layouts()
        self._load(keeps_place=True)

    def _streamed(self) -> str:
        return self.turn.text if self.turn else ""

    def _unsent(self) -> list[Unsent]:
        return self._parts.backlog.held_in(self.session_id)

    def _look_for_setback(self) -> None:
        self._setback = self._parts.agent.setback_in(self.session_id)
        self._show_work()

    def _find_setback(self) -> Setback | None:
        is_in_hand = self.turn or self._parts.backlog.is_waiting_in(self.session_id)
        return None if is_in_hand else self._setback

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
                self.transcript.wake()
        if self.turn:
            self.transcript.wake()

    def _show_progress(self, turn: Turn) -> ProgressCell:
        self._shown_turn = turn
        foot, edge = self.transcript.foot, self._page.shell.edge
        return ProgressCell(foot, turn, edge, self._confirm_stop, self._choose_model)

    def _show_unsent(self, backlog: Backlog) -> SlotCard:
        from ui.chat.unsent import UnsentCard

        def edit(unsent: Unsent) -> None:
            self.composer.add(backlog.take_back(unsent))

        return UnsentCard(self.transcript.foot, int(bool(self.turn)), self._unsent, edit)

    def _show_remedies(self, setback: Setback) -> SlotCard:
        from ui.chat.remedies import Remedies

        foot, send = self.transcript.foot, self.composer.send
        return Remedies(self._page, foot, self._parts, setback, lambda: send(None))

    def _show_approval(self, approval: Approval) -> ApprovalCard:
        return ApprovalCard(self.transcript, approval, self._parts.approvals)

    def _show_newest(self, event: TurnEvent) -> None:
        """What has come is not to be missed, however far back the owner has gone."""
        self._show_work()
        self.transcript.show_latest()

    def _follow_conversations(self) -> None:
        conversations = self._parts.conversations
        if conversations.current_id != self.session_id:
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
            if event["text"]:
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
        self._setback = None

    def _end_turn(self) -> None:
        turn, self._shown_turn = self._shown_turn, None
        if turn:
            self.transcript.end_turn(turn)
        self._look_for_setback()

    def _confirm_stop(self) -> None:
        activity.confirm_stop(self._page.shell, self._parts.agent, self.turn)
