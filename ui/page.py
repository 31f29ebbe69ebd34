"""One screenful of an app. Whatever an app takes through its page is released with the page."""

import asyncio
from typing import TYPE_CHECKING, Awaitable, Callable, Iterator

import lvgl as lv

from system.events import SCREEN_TURN
from system.pacing import Pacer
from ui import faults, icons, theme, widgets

if TYPE_CHECKING:
    from system.events import EventKind, Payload
    from ui.keyboard import Typeable
    from ui.shell import Shell

HEADER_HEIGHT = theme.TOUCH_LARGE
FOOTER_HEIGHT = theme.TOUCH_MIN + 2 * theme.SPACE_3
_ROOM_FOR_BOTH = 2 * FOOTER_HEIGHT + theme.SPACE_3  # A field, and the footer below it.


class Page:
    """A screenful of widgets, with the tasks and listeners that end with it."""

    def __init__(self, shell: "Shell", parent: lv.obj) -> None:
        self.shell = shell
        self.root = widgets.column(parent, height=widgets.FULL)
        self.field: Typeable | None = None  # Where a real keyboard types.
        self.fields: list[Typeable] = []  # In the order in which Tab goes through them.
        self.topic: object = None  # What the page shows, so that no banner announces it.
        self.is_open = True
        self.on_return: Callable[[], object] = lambda: None  # When the page over it has closed.
        self.is_kept = False
        self.filled = asyncio.Event()  # Nothing that `fill` was given is left to do.
        self.filled.set()
        self._unfilled: list[Iterator[None]] = []
        self._on_put_away: Callable[[], object] = lambda: None
        self._can_go_back = bool(shell.pages)
        self._tasks: list[asyncio.Task[None]] = []
        self._cleanups: list[Callable[[], object]] = []

    @property
    def is_in_front(self) -> bool:
        return self in self.shell.pages[-1:]

    def layout(self, title: str) -> lv.obj:
        """Adds the header, and returns the scrolling body below it."""
        self.header = widgets.row(
            self.root, height=HEADER_HEIGHT, pad_hor=theme.SPACE_3, pad_gap=theme.SPACE_1
        )
        if self._can_go_back:
            widgets.icon_button(self.header, icons.BACK, self.close)
        indent = 0 if self._can_go_back else theme.SPACE_6
        self.title = widgets.line(self.header, title, "heading", flex_grow=1, pad_left=indent)
        body = widgets.scroller(self.root)
        widgets.on(body, lv.EVENT.CLICKED, self.shell.keyboard.hide)
        return body

    def show_header(self, is_shown: bool) -> None:
        if hasattr(self, "header"):
            widgets.show(self.header, is_shown)

    def split(self, parent: lv.obj, second: lv.obj, left_percent: int = 50) -> None:
        """In landscape, a column becomes two. The right one begins with `second`."""

        def arrange() -> None:
            is_split = self.shell.is_landscape
            second.set_flag(lv.obj.FLAG.FLEX_IN_NEW_TRACK, is_split)
            for index in range(parent.get_child_count()):
                percent = left_percent if index < second.get_index() else 100 - left_percent
                parent.get_child(index).set_width(lv.pct(percent if is_split else 100))

        widgets.styled(parent, pad_column=0)
        self.on_turn(arrange)

    def on_turn(self, arrange: Callable[[], object]) -> None:
        """Calls `arrange` now, and whenever the screen has turned."""
        self.after((SCREEN_TURN,), arrange)
        arrange()

    def footer(self) -> lv.obj:
        """A row that stays below the body, and above the keyboard while the field has room too."""
        row = widgets.row(self.root, pad_hor=theme.SPACE_LARGE, pad_ver=theme.SPACE_3)

        def give_way() -> None:
            field = self.field if self.shell.keyboard.is_shown else None
            is_crowded = self.root.get_height() < _ROOM_FOR_BOTH
            is_in_the_way = is_crowded and field and field.frame.get_parent() != row
            row.set_height(0 if is_in_the_way else widgets.FIT)

        widgets.on(self.root, lv.EVENT.SIZE_CHANGED, give_way)
        return row

    def push(self, build: Callable[..., object], *args: object) -> None:
        """Opens another page over this one, and has `build(page, *args)` fill it."""
        self.shell.push(build, *args)

    def opener(self, build: Callable[..., object], *args: object) -> Callable[[], None]:
        """The action of a button or a row that pushes a page."""
        return lambda: self.push(build, *args)

    def close(self) -> None:
        """Closes this page and those over it."""
        self.shell.close(self)

    def focus(self, field: Typeable, with_keyboard: bool = True) -> None:
        if self.field and self.field is not field:
            self.field.set_focused(False)
        self.field = field
        field.set_focused(True)
        if with_keyboard:
            self.shell.keyboard.show(field)
            self.shell.make_room()
            self.root.update_layout()
            field.frame.scroll_to_view_recursive(False)

    def focus_next(self, step: int) -> None:
        """Goes `step` fields on, and round, among those that are not hidden."""
        shown = [field for field in self.fields if not _is_hidden(field.frame)]
        if shown:
            at = shown.index(self.field) + step if self.field in shown else 0
            field = shown[at % len(shown)]
            self.focus(field, self.shell.keyboard.is_shown)
            field.frame.scroll_to_view_recursive(False)

    def spawn(self, job: Callable[[], Awaitable[object]]) -> "asyncio.Task[None]":
        """Runs `job()` until it ends or the page closes. A new page has its first frame before."""

        async def run() -> None:
            try:
                await self.shell.drawing.page_shown.wait()
                await job()
            except Exception as error:
                faults.report(error)

        self._tasks = [task for task in self._tasks if not task.done()]
        self._tasks.append(asyncio.create_task(run()))
        return self._tasks[-1]

    def fill(self, steps: Iterator[None]) -> None:
        """Builds what the first frame can do without: after it, and a few steps at a time."""
        self._unfilled.append(steps)
        if self.filled.is_set():
            self.filled.clear()
            self.spawn(self._fill)

    async def _fill(self) -> None:
        pacer = Pacer()
        try:
            while self._unfilled and self.is_open:
                for _ in self._unfilled.pop(0):
                    await pacer.rest()
        finally:
            self.filled.set()

    def keep(self, on_put_away: Callable[[], object]) -> None:
        """Leaving the app only hides this, its first page. `on_return` runs at the next visit."""
        self.is_kept, self._on_put_away = True, on_put_away

    def put_away(self) -> None:
        widgets.show(self.root, False)
        self.shell.banners.clear(self)
        self._on_put_away()

    def every(self, period_ms: int, action: Callable[[], object]) -> None:
        """Not while the screen sleeps, and at once when it wakes."""

        async def repeat() -> None:
            while self.is_open:
                await self.shell.rest.pause(period_ms)
                action()

        self.spawn(repeat)

    def on_event(self, kind: EventKind[Payload], listener: Callable[[Payload], object]) -> None:
        self.on_close(self.shell.events.on(kind, self._while_open(listener)))

    def after(self, kinds: tuple[str, ...], action: Callable[[], object]) -> None:
        """Calls `action` after each event of these kinds."""
        self.on_close(self.shell.events.after(kinds, self._while_open(action)))

    def _while_open(self, listener: Callable[..., object]) -> Callable[..., None]:
        # An earlier listener of the same event may have closed the page.
        return faults.guarded(lambda *payload: self.is_open and listener(*payload))

    def complain(self, text: str) -> None:
        """Shows an error banner that goes with this page."""
        self.shell.banners.error(text, key=self)

    def on_close(self, cleanup: Callable[[], object]) -> None:
        """`cleanup` runs while the page's widgets still exist."""
        self._cleanups.append(cleanup)

    def release(self) -> None:
        self.is_open = False
        self.filled.set()
        for task in self._tasks:
            if task is not asyncio.current_task():
                task.cancel()
        while self._cleanups:
            faults.guarded(self._cleanups.pop())()
        self.shell.banners.clear(self)
        self.root.delete()


def _is_hidden(widget: lv.obj | None) -> bool:
    while widget and not widget.has_flag(lv.obj.FLAG.HIDDEN):
        widget = widget.get_parent()
    return widget is not None
