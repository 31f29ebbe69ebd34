"""The models that a service offers at this moment, to choose one from."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from agent.providers.errors import ModelError
from system import text
from system.ordering import ascending
from system.text import lower
from ui import icons, states, theme, widgets
from ui.field import TextField

if TYPE_CHECKING:
    from agent.providers.model import Model
    from agent.providers.service import ModelService
    from ui.page import Page

MAX_SHOWN = 20
MAX_NAME_BYTES = 200  # What the setting holds.


def build(
    page: "Page", model: Model, service: "ModelService", current: str, choose: Callable[[str], None]
) -> None:
    body = page.layout("Models")

    async def load() -> None:
        states.waiting(body, f"Asking {service.label}…")
        try:
            names = await model.list_models(service)
        except ModelError as error:
            show_nothing(icons.ALERT, "No list", str(error))
            return
        names = [name for name in names if name and name == text.one_line(name, MAX_NAME_BYTES)]
        if names:
            body.clean()
            _ModelList(page, body, names, current, choose)
        else:
            show_nothing(icons.MODEL, "No models", f"{service.label} lists none. Type its name.")

    def show_nothing(icon: str, title: str, reason: str) -> None:
        body.clean()
        state = widgets.empty_state(body, icon, title, reason)
        widgets.button(state, "Try again", lambda: page.spawn(load), width=theme.LONE_BUTTON)

    page.spawn(load)


class _ModelList:
    def __init__(
        self,
        page: "Page",
        body: lv.obj,
        names: list[str],
        current: str,
        choose: Callable[[str], None],
    ) -> None:
        self._page = page
        ranked = ascending((name != current, lower(name), name) for name in names)
        self._names = [each[2] for each in ranked]
        self._current = current
        self._choose = choose
        self._field = TextField(page, body, "Search", max_chars=80, on_change=self._search)
        self._results = widgets.stack(body)
        self._search()

    def _search(self) -> None:
        wanted = lower(self._field.text).split()
        found = [name for name in self._names if all(word in lower(name) for word in wanted)]
        self._results.clean()
        for name in found[:MAX_SHOWN]:
            self._add_row(name)
        if len(found) > MAX_SHOWN:
            widgets.caption(self._results, f"{len(found) - MAX_SHOWN} more. Search to find them.")
        elif not found:
            widgets.caption(self._results, "No model has that in its name.")

    def _add_row(self, name: str) -> None:
        def chosen() -> None:
            self._choose(name)
            self._page.close()

        mark = icons.CHECK if name == self._current else ""
        widgets.list_row(self._results, name, chosen, mark=mark)
