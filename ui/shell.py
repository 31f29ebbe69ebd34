"""The frame around every app: its bars, banners and keyboard, and the stack of pages."""

import asyncio
from typing import TYPE_CHECKING, Callable, Iterator, Protocol

import lvgl as lv

from system.errors import Failure, explain
from system.events import SCREEN_LOCK, SCREEN_TURN
from system.rest import Rest
from ui import faults, frames, theme, widgets
from ui.banners import Banners
from ui.bars import BARS_HEIGHT, HomeBar, StatusBar
from ui.drawing import Drawing, redraw_after
from ui.keyboard import OnScreenKeyboard
from ui.overlays import Dialog, Edge
from ui.touch import Touch

if TYPE_CHECKING:
    from system.events import Events
    from ui.devices import DisplayDevice, KeyboardDevice, TouchDevice
    from ui.keyboard import Typeable

    class Stacked(Protocol):
        """What the shell needs of a page."""

        root: lv.obj
        field: Typeable | None
        topic: object
        is_open: bool
        is_kept: bool
        filled: asyncio.Event
        on_return: Callable[[], object]

        def focus(self, field: Typeable, with_keyboard: bool) -> None: ...
        def on_close(self, cleanup: Callable[[], object]) -> None: ...
        def fill(self, steps: Iterator[None]) -> None: ...
        def show_header(self, is_shown: bool) -> None: ...
        def put_away(self) -> None: ...
        def release(self) -> None: ...


MAX_KEYS_PER_FRAME = 256


class Shell:
    """The screen. It hands `parts` on to each page. The first app added is the home screen."""

    def __init__(
        self,
        display: DisplayDevice,
        touch: TouchDevice,
        keys: KeyboardDevice | None,
        events: Events,
        new_page: Callable[["Shell", lv.obj], Stacked],
        parts: object,
    ) -> None:
        self.display = display
        # With no banner and no keyboard. No page is taller, or has more pixels, than in portrait.
        self.portrait_size = display.width, display.height - BARS_HEIGHT
        self._wanted_turns = 0
        self._cramped: Stacked | None = None  # The page that gave its header to the keyboard.
        self.events = events
        self.apps: list[frames.App] = []
        self.app: frames.App
        self.rows: list[frames.SettingsRow] = []
        self.pages: list[Stacked] = []
        self.on_navigate: Callable[[], object] = lambda: None
        self.wake: Callable[[], object] = lambda: None  # Lights the screen, if it sleeps.
        self._cover: Stacked | None = None  # The page in place of all else, while it is locked.
        self._kept: dict[str, Stacked] = {}  # By app, the first pages that are hidden for now.
        self._sections: list[tuple[str, str]] = []
        self._new_page = new_page
        self._parts = parts
        self._keys = keys
        theme.install(display)
        self.rest = Rest(events)
        self.drawing = Drawing(display, touch, keys, self.rest)
        self.touch = Touch(touch, display, self._prepare_for_finger)

        screen = self._screen = _dressed(lv.screen_active())
        self.status_bar = StatusBar(screen, display.width)
        self.banners = Banners(screen, lambda: self.wake())
        self._stage = widgets.box(screen, flex_grow=1, height=0)
        self.keyboard = OnScreenKeyboard(screen, self._stage)
        self.home_bar = HomeBar(screen, self.touch, self.home)
        self.dialog = Dialog()
        self.edge = Edge()

    @property
    def topic(self) -> object:
        return self.pages[-1].topic if self.pages else None

    @property
    def is_locked(self) -> bool:
        return self._cover is not None

    @property
    def page_height(self) -> int:
        return self.display.height - BARS_HEIGHT

    @property
    def is_landscape(self) -> bool:
        return self.display.width > self.display.height

    def orient(self, quarter_turns: int) -> None:
        """Turns the picture for a device that is turned so far clockwise, as soon as it may."""
        self._wanted_turns = quarter_turns
        self._turn_unless_touched()

    def measure_again(self) -> None:
        """Lays out every text anew, after a font has changed."""
        for root in (self._screen, lv.screen_active(), lv.layer_top()):
            root.set_style_text_font(theme.font("body"), 0)  # LVGL passes this on to each child.

    def make_room(self) -> None:
        """In landscape the keyboard takes half of the height, so the bars around a page go."""
        page = self.pages[-1] if self.is_landscape and self.keyboard.is_shown else None
        if page is not self._cramped:
            if self._cramped and self._cramped.is_open:
                self._cramped.show_header(True)
            if page:
                page.show_header(False)
            self._cramped = page
            self.home_bar.set_shown(not page)

    def lock(self, module: str) -> None:
        """Shows the page of `module` on an LVGL screen of its own. The rest goes on unseen."""
        self.dialog.close()
        if self._cover:
            self._cover.release()
        else:
            lv.screen_load(_dressed(lv.obj()))
            self.touch.ignore_press()
        was_locked, self._cover = self.is_locked, self._new_page(self, lv.screen_active())
        if not was_locked:
            self.events.emit(SCREEN_LOCK, {"state": "locked"})
        self.build(self._cover, module)

    def unlock(self) -> None:
        if self._cover:
            self._cover.release()
            self._cover, screen = None, lv.screen_active()
            lv.screen_load(self._screen)
            screen.delete()
            self.events.emit(SCREEN_LOCK, {"state": "unlocked"})

    def add_app(self, app: frames.App) -> None:
        self.apps.append(app)
        self.app = self.apps[0]

    def add_row(
        self, group: str, icon: str, title: str, module: str, has_summary: bool = True
    ) -> None:
        """Adds a page to Settings, at the end of its group."""
        self.rows.append(frames.SettingsRow(group, icon, title, module, has_summary))

    def add_section(self, place: str, module: str) -> None:
        """Has `module` build a part of one of the pages that ui/frames.py names."""
        self._sections.append((place, module))

    def build(self, page: Stacked, module: str, *args: object) -> None:
        """Imports `module`, and calls its `build(page, parts, *args)`."""
        frames.load(module).build(page, self._parts, *args)

    def sections(self, place: str) -> list[str]:
        return [module for where, module in self._sections if where == place]

    def build_sections(self, page: Stacked, place: str, *args: object) -> None:
        for module in self.sections(place):
            self.build(page, module, *args)

    def open(self, name: str, *args: object) -> None:
        """Leaves the current app for the one with this name."""
        app = next(app for app in self.apps if app.name == name)
        self._release(0)
        self.app = app
        self._turn()
        self.status_bar.set_title(app.title)
        if name in self._kept:
            self.pages.append(self._kept.pop(name))
            self._uncover()
        else:
            self.push(self.build, app.module, *args)

    def home(self) -> None:
        self.open(self.apps[0].name)

    def back(self) -> None:
        if self.dialog.is_open:
            self.dialog.close()
        elif self._cover:
            return
        elif self.keyboard.is_shown:
            self.keyboard.hide()
        else:
            self.close(self.pages[-1])

    def push(self, build: Callable[..., object], *args: object) -> None:
        self._release(len(self.pages))
        if self.pages:
            widgets.show(self.pages[-1].root, False)
        self.drawing.expect_page()
        page = self._new_page(self, self._stage)
        self.pages.append(page)
        try:
            redraw_after(build, page, *args)
            if page.field and page.is_open:
                page.fill(self.keyboard.unbuilt)
        except Exception as error:
            faults.report(error)
            if self.app is not self.apps[0]:
                self.close(page)
        self.on_navigate()

    def close(self, page: Stacked) -> None:
        if page not in self.pages:
            return
        if page is self.pages[0]:
            self.home()
            return
        self._release(self.pages.index(page))
        self._uncover()

    async def filled(self) -> None:
        """Returns once the page in front has all of its widgets."""
        while self.pages and not self.pages[-1].filled.is_set():
            await self.pages[-1].filled.wait()

    async def run(self) -> None:
        await self.drawing.run(self._prepare_frame)

    def _turn_unless_touched(self) -> None:
        if not self.touch.is_down:
            self._turn()

    def _turn(self) -> None:
        turns = self._wanted_turns
        if turns % 2 and self.app.is_portrait:
            turns = 0
        if turns != self.display.quarter_turns:
            redraw_after(self.display.turn, turns)
            self.events.emit(SCREEN_TURN, {})
            if self.keyboard.is_shown and (field := self.pages[-1].field):
                self.pages[-1].focus(field, with_keyboard=True)

    def _prepare_for_finger(self) -> None:
        self.wake()
        self.drawing.tell_time()  # Or its press would seem to be a long one.

    def _prepare_frame(self) -> bool:
        faults.guarded(self._between_frames)()
        self.touch.pace()
        return self.edge.is_on

    def _uncover(self) -> None:
        self.drawing.expect_page()
        widgets.show(self.pages[-1].root)
        faults.guarded(self.pages[-1].on_return)()
        self.on_navigate()

    def _release(self, depth: int) -> None:
        self.dialog.close()
        self.keyboard.hide()
        while len(self.pages) > depth:
            page = self.pages.pop()
            if page.is_kept:
                self._kept[self.app.name] = page
                page.put_away()
            else:
                page.release()

    def _between_frames(self) -> None:
        if self.touch.take_back_swipe():
            self.back()
        if self._keys and self._keys.has_news:
            self._read_keys(self._keys)
        self._turn_unless_touched()
        self.make_room()
        self.edge.pulse()
        fault = faults.take()
        if isinstance(fault, (Failure, OSError)):
            self.banners.error(explain(fault).message)
        elif fault:
            self.banners.error(f"Something went wrong ({type(fault).__name__}). The log has more.")

    def _read_keys(self, keys: KeyboardDevice) -> None:
        typed = ""  # Gathered, so that a paste is laid out once a frame.
        for _ in range(MAX_KEYS_PER_FRAME):
            key = keys.read()
            if key is None or len(key) > 1:
                break
            typed += key
        if typed or key:
            lv.display_get_default().trigger_activity()
        page = self._cover or self.pages[-1]
        field = None if self.dialog.is_open else page.field
        if field and typed:
            page.focus(field, with_keyboard=False)
            field.insert(typed)
        if key == "Escape":
            self.back()
        elif field and key and len(key) > 1:
            field.press(key)


def _dressed(screen: lv.obj) -> lv.obj:
    screen.remove_flag(lv.obj.FLAG.SCROLLABLE)
    look = {"bg_color": theme.BACKGROUND, "flex_flow": lv.FLEX_FLOW.COLUMN}
    return widgets.styled(screen, pad_gap=0, text_font="body", text_color=theme.TEXT, **look)
