"""The rows of a conversation's window, drawn a slice at a time, and the scrolling of them."""

import asyncio
import time
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from system import waiting
from ui import faults, icons, theme, widgets
from ui.chat import receipts, rows
from ui.chat.window import MAX_ROWS, KeptWindows, Window

if TYPE_CHECKING:
    from agent.turn import Turn
    from memory.conversation import Conversation
    from memory.messages import Message
    from ui.chat.window import Place
    from ui.markdown.view import MarkdownView
    from ui.page import Page

SLICE_MS = 20
REDRAW_MS = 50
SLOWEST_REDRAW_MS = 300
REST_PER_WORK = 3  # So that showing a reply takes a quarter of the processor.
NEAR_END_PX = 60


class Transcript:
    """The rows in view, and below them `foot`. `reload` puts it back on the newest rows.

    `streamed` gives the reply so far of a turn that is running.
    """

    def __init__(
        self, page: "Page", body: lv.obj, reload: Callable[[], None], streamed: Callable[[], str]
    ) -> None:
        self._body = body
        self._drawing = page.shell.drawing
        self._shell = page.shell
        self._reload = reload
        self._streamed = streamed
        self._open_app: Callable[[str], None] = lambda name: page.shell.open("app", name)
        self._earlier = widgets.button(body, "Earlier messages", self._load_earlier, "secondary")
        self._later = widgets.button(body, "Later messages", self._ask_for_later, "secondary")
        widgets.show(self._earlier, False)
        widgets.show(self._later, False)
        self.foot = widgets.stack(body)
        self._to_latest = widgets.icon_button(
            body, icons.LATEST, self.show_latest, bg_color=theme.RAISED, align=lv.ALIGN.BOTTOM_RIGHT
        )
        self._to_latest.add_flag(lv.obj.FLAG.FLOATING)
        self._has_work = asyncio.Event()
        self._is_awaited = asyncio.Event()  # What has changed is no mere piece of a reply.
        self._window: Window
        self._is_loaded = False
        self._kept = KeptWindows()
        self._place: Place | None = None  # Where the owner was reading when the screen turned.
        self._reset()
        widgets.on(body, lv.EVENT.SCROLL_END, self._note_position)
        widgets.on(body, lv.EVENT.SIZE_CHANGED, self.wake)
        page.spawn(self._draw_forever)

    def _reset(self) -> None:
        self._is_concealed = False
        self._older_rows: list[Message] = []  # Fetched, and waiting to go in at the top.
        self._older_view: MarkdownView | None = None
        self._unfinished: list[MarkdownView] = []
        self._live: tuple[lv.obj, MarkdownView] | None = None
        self._wants_later = self._wants_card = False
        self._set_following(True)

    @property
    def is_empty(self) -> bool:
        return not self._window.count

    @property
    def is_full(self) -> bool:
        return self._window.count >= MAX_ROWS or self._window.has_later

    @property
    def is_wide(self) -> bool:
        return self._shell.is_landscape

    @property
    def room(self) -> int:
        """The height of the tallest card that can be seen whole."""
        return int(self._body.get_content_height())

    @property
    def _is_drawn(self) -> bool:
        return not (self._unfinished or self._older_rows or self._older_view)

    def load(self, conversation: "Conversation", keeps_place: bool = False) -> None:
        """Shows its newest rows, or those at the noted place, in one frame once they are drawn."""
        self._place = self._place if keeps_place else None
        if self._is_loaded:
            if self._older_rows or self._older_view:
                self._window.stored_size = None
            self._kept.put(self._window)
        self._is_loaded = True
        self.foot.clean()
        self._reset()
        self._is_awaited.set()
        if kept := self._kept.take(conversation):
            self._window = kept
            self._set_concealed(False)
        elif self._place:
            former, self._window = self._window, self._new_window(conversation)
            self._older_rows = self._window.take_again(former, self._place)
            self._set_concealed(True)
        else:
            self._window = self._new_window(conversation)
            self._older_rows = self._window.take_earlier()[0]
            self._set_concealed(True)
            if not any(
                row["role"] == "notice" for row in self._older_rows
            ):  # As of a missing card.
                self._window.stored_size = conversation.size
        self.stream(self._streamed())
        self.wake()

    def note_place(self) -> None:
        """As the screen turns, before LVGL has moved anything."""
        if not self._is_concealed:
            y = self._body.get_scroll_y()
            self._place = None if self._is_following else self._window.place_at(y)

    def forget_layouts(self) -> None:
        """After the screen has turned: tables and code are laid out for one width."""
        self._window.stored_size = None
        self._kept.trim(0)

    def append(self, row: Message) -> lv.obj:
        self._window.grow(1)
        return self._add_below(row)

    def stream(self, piece: str) -> None:
        if self._window.has_later or not (self._live or piece.strip()):
            return
        if not self._live:
            slot = rows.slot(self._window.rows)
            self._live = slot, rows.reply(slot)[1]
            self._window.grow(1)
        view = self._live[1]
        view.feed(piece)
        if view not in self._unfinished:
            self._unfinished.append(view)
        self.wake()

    def end_stream(self, text: str, done: Message | None = None) -> None:
        """`text` is the whole message, in case none of it was streamed. `done` has its receipts."""
        if not self._live:
            self.stream(text)
        if self._live:
            self.stream("\n")
            receipts.show(self._live[0], done or {}, self._open_app)
            self._live = None
            self._is_awaited.set()

    def drop_stream(self) -> None:
        if self._live:
            bubble, view = self._live
            self._unfinished = [other for other in self._unfinished if other is not view]
            self._live = None
            self._window.grow(-1)
            bubble.delete()

    def end_turn(self, turn: "Turn") -> None:
        """Adds the rows that the agent stores at the end of a turn, in the same order."""
        if self._window.has_later:
            return
        if turn.steps:
            steps, took, log = turn.steps, turn.elapsed_ms, turn.worklog
            summary = self.append({"role": "work", "steps": steps, "elapsed_ms": took, "log": log})
            if self._live:
                summary.move_to_index(-2)
        done, outcome = turn.receipts.describe(), str(turn.outcome)
        if outcome == "done":
            self.end_stream(turn.reply, done)
            if turn.byline:
                self.append({"role": "byline", "content": turn.byline})
        else:
            self.end_stream("")
            self.append(done | {"role": "notice", "outcome": outcome, "content": turn.reply})

    def follow(self) -> None:
        """Keeps the newest row in view, until the user scrolls away."""
        self._set_following(not self._window.has_later)
        self.wake()

    def show_latest(self) -> None:
        self._reload() if self._window.has_later else self.follow()

    def show_card(self) -> None:
        """Brings the foot's last card into view: its top, if it is too tall."""
        self._wants_card = True
        self.follow()

    def wake(self) -> None:
        self._has_work.set()

    def _new_window(self, conversation: "Conversation") -> Window:
        rows = widgets.stack(self._body)
        rows.move_to_index(1)
        return Window(conversation, rows)

    def _set_concealed(self, is_concealed: bool) -> None:
        self._is_concealed = is_concealed
        widgets.show(self._window.rows, not is_concealed)
        self._show_ends()
        if is_concealed:
            return
        place, self._place = self._place, None
        if place:
            self._body.update_layout()
            self._body.scroll_to_y(self._window.y_of(place), False)
            self._note_position()
        else:
            self._scroll_to(0)

    def _show_ends(self) -> None:
        widgets.show(self._earlier, self._window.has_earlier and not self._is_concealed)
        widgets.show(self._later, self._window.has_later)
        widgets.show(self.foot, not self._window.has_later)

    def _load_earlier(self) -> None:
        if self._older_rows or self._older_view:
            return
        self._set_following(False)
        self._older_rows, dropped = self._window.take_earlier()
        if dropped:
            self._live, self._unfinished = None, []
        for _ in range(dropped):
            self._window.rows.get_child(-1).delete()
        self._show_ends()
        self.wake()

    def _ask_for_later(self) -> None:
        self._wants_later = True  # Not now: LVGL is in the midst of a scroll.
        self.wake()

    def _load_later(self) -> None:
        window, body = self._window, self._body
        if not (taken := window.take_later()):
            self._reload()
            return
        for row in taken[0]:
            self._add_below(row)
        self.stream(self._streamed())
        body.update_layout()
        y, below = body.get_scroll_y(), window.rows.get_y() + window.rows.get_height()
        for _ in range(taken[1]):
            window.rows.get_child(0).delete()
        self._show_ends()
        body.update_layout()
        body.scroll_to_y(y + window.rows.get_y() + window.rows.get_height() - below, False)

    def _note_position(self) -> None:
        is_at_end = self._body.get_scroll_bottom() < NEAR_END_PX
        has_later = self._is_loaded and self._window.has_later
        self._set_following(is_at_end and not has_later)
        if is_at_end and has_later:
            self._ask_for_later()

    def _set_following(self, is_following: bool) -> None:
        self._is_following = is_following
        widgets.show(self._to_latest, not is_following)

    def _add_below(self, row: Message) -> lv.obj:
        widget, view = self._add(row)
        if view:
            self._unfinished.append(view)
        self.wake()
        return widget

    def _add(self, row: Message) -> tuple[lv.obj, "MarkdownView | None"]:
        if "receipts" not in row:
            return rows.build(self._window.rows, row)
        slot = rows.slot(self._window.rows)
        view = rows.build(slot, row)[1]
        receipts.show(slot, row, self._open_app)
        return slot, view

    async def _draw_forever(self) -> None:
        worked_ms = 0
        while True:
            await self._has_work.wait()
            began = time.ticks_ms()
            try:
                self._draw_slice()
            except MemoryError as error:  # The next reply, or another conversation, may well fit.
                self._unfinished, self._older_rows, self._older_view = [], [], None
                self._window.stored_size, self._is_concealed = None, False
                widgets.show(self._window.rows)
                faults.report(error)
            worked_ms += time.ticks_diff(time.ticks_ms(), began)
            if not self._is_drawn:
                await asyncio.sleep_ms(1)
            else:
                self._has_work.clear()
                await self._rest(worked_ms)
                worked_ms = 0

    async def _rest(self, worked_ms: int) -> None:
        """The more that a reply's last piece cost to show, the later its next comes."""
        began, spent = time.ticks_ms(), self._drawing.spent
        self._is_awaited.clear()
        await waiting.wait(self._is_awaited, REDRAW_MS)
        if self._live:
            drawn_ms = time.ticks_diff(self._drawing.spent, spent)
            rest_ms = min(REST_PER_WORK * (worked_ms + drawn_ms), SLOWEST_REDRAW_MS)
            left_ms = rest_ms + drawn_ms - time.ticks_diff(time.ticks_ms(), began)
            if left_ms > 0:
                self._is_awaited.clear()
                await waiting.wait(self._is_awaited, left_ms)

    def _draw_slice(self) -> None:
        if self._wants_later and self._is_drawn and self._window.has_later:
            self._load_later()
        self._wants_later = False
        body, deadline = self._body, time.ticks_add(time.ticks_ms(), SLICE_MS)
        is_following = self._is_following and not body.is_scrolling()
        while self._unfinished and time.ticks_diff(deadline, time.ticks_ms()) > 0:
            if not self._unfinished[0].draw():
                self._unfinished.pop(0)
        body.update_layout()
        below = body.get_scroll_bottom()
        grew_above = False
        while self._draw_older():
            grew_above = True
            if time.ticks_diff(deadline, time.ticks_ms()) <= 0:
                break
        if self._is_concealed:
            body.update_layout()
            is_filled = not self._place and self._window.rows.get_height() >= body.get_height()
            if self._is_drawn or is_filled:
                self._set_concealed(False)
        elif is_following or grew_above:  # What the user is reading stays where it is.
            self._scroll_to(0 if is_following else max(0, below), is_following)
        if self._wants_card and not self._is_concealed:
            self._wants_card = False
            self._show_top_of_card()

    def _show_top_of_card(self) -> None:
        if self._is_following and self.foot.get_child_count():
            excess = self.foot.get_child(-1).get_height() - self.room
            if excess > NEAR_END_PX:
                self._scroll_to(excess)
                self._set_following(False)

    def _scroll_to(self, below: int, may_go_back: bool = True) -> None:
        """Leaves this many pixels below the view. A card that shrank leaves it scrolled too far."""
        body = self._body
        body.update_layout()
        shift = body.get_scroll_bottom() - below
        if shift > 0 or may_go_back:
            body.scroll_to_y(body.get_scroll_y() + shift, False)

    def _draw_older(self) -> bool:
        if self._older_view:
            self._older_view = self._older_view if self._older_view.draw() else None
        elif self._older_rows:
            widget, self._older_view = self._add(self._older_rows.pop())
            widget.move_to_index(0)
        else:
            return False
        return True
