"""The frame around every app: its bars, banners and keyboard, and the stack of pages."""

import asyncio
import time
from typing import TYPE_CHECKING, Any, Callable

import lvgl as lv

from system.errors import Failure, explain
from ui import faults, frames, theme, widgets
from ui.banners import Banners
from ui.bars import HomeBar, StatusBar
from ui.frames import SettingsRow
from ui.keyboard import Keyboard
from ui.overlays import Dialog, Edge
from ui.page import Page
from ui.touch import Touch

if TYPE_CHECKING:
    from system.events import Events
    from ui.frames import App

FRAME_MS = 33
MAX_KEYS_PER_FRAME = 256


class Shell:
    """The screen. It hands `parts` on to each page. The first app added is the home screen."""

    def __init__(self, display: Any, touch: Any, keys: Any, events: Events, parts: object) -> None:
        self.display = display
        self.events = events
        self.apps: list[App] = []
        self.app: App
        self.rows: list[SettingsRow] = []
        self.pages: list[Page] = []
        self.on_navigate: Callable[[], object] = lambda: None
        self._sections: list[tuple[str, str]] = []
        self._parts = parts
        self._keys = keys
        theme.install(display, display.start())
        self.touch = Touch(touch)

        look = {"bg_color": theme.BACKGROUND, "flex_flow": lv.FLEX_FLOW.COLUMN}
        screen = widgets.styled(lv.screen_active(), pad_gap=0, **look)
        screen.remove_flag(lv.obj.FLAG.SCROLLABLE)
        self.status_bar = StatusBar(screen)
        self.banners = Banners(screen)
        self._stage = widgets.box(screen, flex_grow=1, height=0)
        self.keyboard = Keyboard(screen)
        self.home_bar = HomeBar(screen, self.touch, self.home)
        self.dialog = Dialog()
        self.edge = Edge()

    @property
    def topic(self) -> Any:
        return self.pages[-1].topic if self.pages else None

    def add_app(self, app: App) -> None:
        self.apps.append(app)
        self.app = self.apps[0]

    def add_row(self, group: str, icon: str, title: str, module: str) -> None:
        """Adds a page to Settings, at the end of its group."""
        self.rows.append(SettingsRow(group, icon, title, module))

    def add_section(self, place: str, module: str) -> None:
        """Has `module` build a part of one of the pages that ui/frames.py names."""
        self._sections.append((place, module))

    def build(self, page: Page, module: str, *args: object) -> None:
        """Imports `module`, and calls its `build(page, parts, *args)`."""
        frames.load(module).build(page, self._parts, *args)

    def build_sections(self, page: Page, place: str, *args: object) -> None:
        for module in [module for where, module in self._sections if where == place]:
            self.build(page, module, *args)

    def open(self, name: str, *args: Any) -> None:
        """Leaves the current app for the one with this name."""
        app = next(app for app in self.apps if app.name == name)
        self._release(0)
        self.app = app
        self.status_bar.set_title(app.title)
        self.push(self.build, app.module, *args)

    def home(self) -> None:
        self.open(self.apps[0].name)

    def back(self) -> None:
        if self.dialog.is_open:
            self.dialog.close()
        elif self.keyboard.is_shown:
            self.keyboard.hide()
        else:
            self.close(self.pages[-1])

    def push(self, build: Callable[..., Any], *args: Any) -> None:
        self._release(len(self.pages))
        if self.pages:
            widgets.show(self.pages[-1].root, False)
        page = Page(self, self._stage, can_go_back=bool(self.pages))
        self.pages.append(page)
        try:
            build(page, *args)
        except Exception as error:
            faults.report(error)
            if self.app is not self.apps[0]:
                self.close(page)
        self.on_navigate()

    def close(self, page: Page) -> None:
        if not page.is_open:
            return
        if page is self.pages[0]:
            self.home()
            return
        self._release(self.pages.index(page))
        widgets.show(self.pages[-1].root)
        faults.guarded(self.pages[-1].on_return)()
        self.on_navigate()

    async def run(self) -> None:
        drawn_at = time.ticks_ms()
        while True:
            now = time.ticks_ms()
            lv.tick_inc(time.ticks_diff(now, drawn_at))
            drawn_at = now
            idle_ms = lv.timer_handler()
            faults.guarded(self._between_frames)()
            await asyncio.sleep_ms(max(1, min(idle_ms, FRAME_MS)))

    def _release(self, depth: int) -> None:
        self.dialog.close()
        self.keyboard.hide()
        while len(self.pages) > depth:
            self.pages.pop().release()

    def _between_frames(self) -> None:
        if self.touch.take_back_swipe():
            self.back()
        if self._keys:
            self._read_keys()
        self.edge.pulse()
        fault = faults.take()
        if isinstance(fault, (Failure, OSError)):
            self.banners.error(explain(fault).message)
        elif fault:
            self.banners.error(f"Something went wrong ({type(fault).__name__}). The log has more.")

    def _read_keys(self) -> None:
        typed = ""  # Gathered, so that a paste is laid out once a frame.
        for _ in range(MAX_KEYS_PER_FRAME):
            key = self._keys.read()
            if key is None or len(key) > 1:
                break
            typed += key
        page = self.pages[-1]
        field = None if self.dialog.is_open else page.field
        if field and typed:
            page.focus(field, with_keyboard=False)
            field.insert(typed)
        if key == "Escape":
            self.back()
        elif field and key and len(key) > 1:
            field.press(key)
