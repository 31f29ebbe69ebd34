"""The messages of a conversation that have had no turn yet."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from system.text import clip
from ui import theme, widgets
from ui.chat import rows

if TYPE_CHECKING:
    from agent.backlog import Unsent

_SHOWN_BYTES = 400


class UnsentCard:
    """`edit` takes one back, into the field."""

    def __init__(
        self,
        parent: lv.obj,
        place: int,
        held: Callable[[], list[Unsent]],
        edit: Callable[[Unsent], object],
    ) -> None:
        self._held = held
        self._edit = edit
        self._shown: list[tuple[Unsent, str]] = []
        self._card = widgets.stack(parent)
        self._card.move_to_index(place)  # Above any card that asks something.

    def refresh(self) -> None:
        held = [(unsent, unsent.problem) for unsent in self._held()]
        if held != self._shown:
            self._shown = held
            self._card.clean()
            for unsent, _ in held:
                self._add(unsent)

    def delete(self) -> None:
        self._card.delete()

    def _add(self, unsent: Unsent) -> None:
        if unsent.text:
            rows.message(self._card, clip(unsent.text, _SHOWN_BYTES), theme.RAISED)
        line = widgets.row(self._card)
        color = theme.WARNING if unsent.problem else theme.MUTED
        look = {"flex_grow": 1, "text_align": lv.TEXT_ALIGN.RIGHT}
        widgets.paragraph(line, unsent.status, "small", color, **look)
        action = "Edit" if unsent.text else "Cancel"
        look = {"width": widgets.FIT, "pad_hor": theme.SPACE_9}
        widgets.button(line, action, lambda: self._edit(unsent), "secondary", **look)
