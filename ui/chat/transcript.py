"""A window on a conversation: a bounded number of rows, drawn a slice at a time."""

import asyncio
import time
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from system import waiting
from ui import faults, icons, theme, widgets
from ui.chat import receipts, rows

if TYPE_CHECKING:
    from agent.turn import Turn
    from memory.conversation import Conversation
    from memory.messages import Message
    from ui.markdown.view import MarkdownView
    from ui.page import Page

PAGE_ROWS = 12
MAX_ROWS = 48
SLICE_MS = 20
REDRAW_MS = 50
SLOWEST_REDRAW_MS = 300
REST_PER_WORK = 3  # So that showing a reply takes a quarter of the processor.
MAX_KEPT = 2
NEAR_END_PX = 60


class _Shown:
    """The last page of a conversation as it was stored, for the owner's return to it."""

    def __init__(self, id: int, size: int, rows: lv.obj, count: int, cursor: int | None) -> None:
        self.id = id
        self.size = size
        self.rows = rows
        self.count = count
        self.cursor = cursor


class Transcript:
    """The rows in view, and below them `foot`. `reload` puts it back on the newest rows."""

    def __init__(self, page: "Page", body: lv.obj, reload: Callable[[], None]) -> None:
        self._body = body
        self._drawing = page.shell.drawing
        self._screen_width = page.shell.portrait_size[0]
        self._reload = reload
        self._open_app: Callable[[str], None] = lambda name: page.shell.open("app", name)
        self._earlier = widgets.button(body, "Earlier messages", self._load_earlier, "secondary")
        widgets.show(self._earlier, False)
        self._rows = widgets.stack(body)
        self.foot = widgets.stack(body)
        self._to_latest = widgets.icon_button(
            body, icons.LATEST, self._show_latest, bg_color=theme.RAISED, align=lv.ALIGN.BOTTOM_MID
        )
        self._to_latest.add_flag(lv.obj.FLAG.FLOATING)
        self._has_work = asyncio.Event()
        self._is_awaited = asyncio.Event()  # What has changed is no mere piece of a reply.
        self._kept: list[_Shown] = []  # Hidden, the oldest first.
        self._reset()
        widgets.on(body, lv.EVENT.SCROLL_END, self._note_position)
        widgets.on(body, lv.EVENT.SIZE_CHANGED, self.wake)
        page.spawn(self._draw_forever)

    def _reset(self) -> None:
        self._count = 0
        self._is_concealed = False
        self._cursor: int | None = None
        self._older_rows: list[Message] = []  # Fetched, and waiting to go in at the top.
        self._older_view: MarkdownView | None = None
        self._unfinished: list[MarkdownView] = []
        self._live: tuple[lv.obj, MarkdownView] | None = None
        self._is_in_the_past = False  # The newest rows made room for older ones.
        # The conversation's size, while the rows are its last page.
        self._stored_size: int | None = None
        self._set_following(True)

    @property
    def is_empty(self) -> bool:
        return not self._count and not self._older_rows

    @property
    def is_full(self) -> bool:
        return self._count >= MAX_ROWS or self._is_in_the_past

    @property
    def _is_drawn(self) -> bool:
        return not (self._unfinished or self._older_rows or self._older_view)

    def load(self, conversation: "Conversation") -> None:
        """Shows its newest rows, in one frame once they fill the view."""
        self._put_rows_away()
        self._conversation = conversation
        self.foot.clean()
        self._reset()
        self._is_awaited.set()
        size = conversation.size
        if kept := self._take_kept(conversation.id, size):
            self._rows, self._count, self._cursor = kept.rows, kept.count, kept.cursor
            self._reveal()
        else:
            self._rows = widgets.stack(self._body)
            self._rows.move_to_index(1)
            self._conceal()
            self._fetch()
        if not any(row["role"] == "notice" for row in self._older_rows):  # As of a missing card.
            self._stored_size = size

    def append(self, row: Message) -> lv.obj:
        self._stored_size = None
        widget, view = self._add(row)
        if view:
            self._unfinished.append(view)
        self.wake()
        return widget

    def stream(self, piece: str) -> None:
        if self._is_in_the_past or not (self._live or piece.strip()):
            return
        if not self._live:
            self._stored_size = None
            slot = rows.slot(self._rows)
            self._live = slot, rows.reply(slot)[1]
            self._count += 1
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
            self._count -= 1
            bubble.delete()

    def end_turn(self, turn: "Turn") -> None:
        """Adds the rows that the agent stores at the end of a turn, in the same order."""
        if self._is_in_the_past:
            return
        if turn.steps:
            steps, took, log = turn.steps, turn.elapsed_ms, turn.worklog
            summary = self.append({"role": "work", "steps": steps, "elapsed_ms": took, "log": log})
            if self._live:
                summary.move_to_index(self._count - 2)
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
        self._set_following(not self._is_in_the_past)
        self.wake()

    def wake(self) -> None:
        self._has_work.set()

    def _put_rows_away(self) -> None:
        if self._stored_size is None or self._older_rows or self._older_view:
            self._rows.delete()
            return
        widgets.show(self._rows, False)
        id, size = self._conversation.id, self._stored_size
        self._kept.append(_Shown(id, size, self._rows, self._count, self._cursor))

    def _take_kept(self, id: int, size: int) -> "_Shown | None":
        """Its rows, unless it has grown since. Those beyond the limit go."""
        found = None
        for kept in self._kept[:]:
            if kept.id == id:
                self._kept.remove(kept)
                if kept.size == size:
                    found = kept
                else:
                    kept.rows.delete()
        while len(self._kept) > MAX_KEPT:
            self._kept.pop(0).rows.delete()
        return found

    def _conceal(self) -> None:
        self._is_concealed = True
        widgets.show(self._rows, False)
        widgets.show(self._earlier, False)

    def _reveal(self) -> None:
        self._is_concealed = False
        widgets.show(self._rows)
        widgets.show(self._earlier, self._cursor is not None)
        self._scroll_to(0)

    def _fetch(self) -> None:
        self._older_rows, self._cursor = self._conversation.transcript(PAGE_ROWS, self._cursor)
        self.wake()

    def _load_earlier(self) -> None:
        if self._older_rows or self._older_view:
            return
        self._stored_size = None
        self._set_following(False)
        if self._count + PAGE_ROWS > MAX_ROWS:
            self._is_in_the_past, self._live, self._unfinished = True, None, []
        while self._count + PAGE_ROWS > MAX_ROWS:
            self._count -= 1
            self._rows.get_child(self._count).delete()
        self._fetch()
        widgets.show(self._earlier, self._cursor is not None)

    def _show_latest(self) -> None:
        self._reload() if self._is_in_the_past else self.follow()

    def _note_position(self) -> None:
        is_at_end = self._body.get_scroll_bottom() < NEAR_END_PX
        self._set_following(is_at_end and not self._is_in_the_past)

    def _set_following(self, is_following: bool) -> None:
        self._is_following = is_following
        widgets.show(self._to_latest, not is_following)

    def _add(self, row: Message) -> tuple[lv.obj, "MarkdownView | None"]:
        self._count += 1
        if "receipts" not in row:
            return rows.build(self._rows, row, self._screen_width)
        slot = rows.slot(self._rows)
        view = rows.build(slot, row, self._screen_width)[1]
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
                self._stored_size, self._is_concealed = None, False
                widgets.show(self._rows)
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
            if self._is_drawn or self._rows.get_height() >= body.get_height():
                self._reveal()
        elif is_following or grew_above:  # What the user is reading stays where it is.
            self._scroll_to(0 if is_following else max(0, below), is_following)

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
