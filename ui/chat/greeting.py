"""What an empty conversation shows: things to try, or how to get a model."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from ui import icons, theme, widgets

if TYPE_CHECKING:
    from agent.agent import Agent
    from ui.page import Page

SUGGESTIONS = ("Put eggs on my shopping note", "How is this device doing?", "What can you do?")
INVITATION = "Ask a question or hand over a task."
NO_MODEL = "Choose a service here, or plug in USB and run “tabclaw setup” on a computer."
_ROOM_FOR_SUGGESTIONS = 4 * theme.TOUCH_MIN  # In landscape, a banner or the voice strip takes it.


class Greeting:
    def __init__(
        self,
        page: "Page",
        agent: Agent,
        send: Callable[[str], object],
        choose_model: Callable[[], object],
    ) -> None:
        self._page = page
        self._agent = agent
        self._send = send
        self._choose_model = choose_model
        self._shown: tuple[bool, bool] | None = None  # Whether it invites, and in landscape.
        self._extras: list[lv.obj] = []  # What makes way for the keyboard: first, the badge.
        self._area = widgets.column(page.root, flex_grow=1, height=0, pad_hor=theme.SPACE_9)
        widgets.on_tap(self._area, page.shell.keyboard.hide)
        widgets.on(self._area, lv.EVENT.SIZE_CHANGED, self._fit)

    def show(self, is_shown: bool) -> None:
        widgets.show(self._area, is_shown)
        is_ready = self._agent.can_answer
        status = "" if is_ready else self._page.shell.status_bar.status
        wanted = (is_ready, self._page.shell.is_landscape) if is_shown else None
        if wanted != self._shown:
            self._shown, self._extras = wanted, []
            self._area.clean()
            if is_shown:
                self._invite() if is_ready else self._ask_for_model()
        if is_shown and not is_ready:
            self._status.set_text(status)

    def _invite(self) -> None:
        state = widgets.empty_state(self._area, icons.MODEL, "How can I help?", INVITATION)
        if self._page.shell.is_landscape:
            flow = {"flex_flow": lv.FLEX_FLOW.ROW_WRAP, "flex_main_place": widgets.CENTER}
            suggestions = widgets.row(state, **flow)
        else:
            suggestions = widgets.stack(state)
        for text in SUGGESTIONS:
            self._suggest(suggestions, text)
        self._extras = [state.get_child(0), suggestions]
        self._fit()

    def _suggest(self, parent: lv.obj, text: str) -> None:
        look = {"bg_color": theme.SURFACE, "pad_hor": theme.SPACE_LARGE, "height": theme.TOUCH_MIN}
        if self._page.shell.is_landscape:
            chip = widgets.touchable(parent, lambda: self._send(text), width=widgets.FIT, **look)
            widgets.label(chip, text)
        else:
            widgets.list_row(parent, text, lambda: self._send(text), mark="")

    def _ask_for_model(self) -> None:
        state = widgets.empty_state(self._area, icons.MODEL, "No model yet", NO_MODEL)
        widgets.button(state, "Set a model", self._choose_model, width=theme.LONE_BUTTON)
        self._status = widgets.paragraph(state, "", "small", theme.ACCENT)
        self._extras = [state.get_child(0)]

    def _fit(self) -> None:
        shell = self._page.shell
        is_low = self._area.get_height() < _ROOM_FOR_SUGGESTIONS
        for extra in self._extras:
            is_crowded = shell.is_landscape and (is_low or extra is self._extras[0])
            widgets.show(extra, not (shell.keyboard.is_shown or is_crowded))
