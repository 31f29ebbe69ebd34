"""The live cell of a running turn, and the worklog that it shares with a finished one."""

from typing import TYPE_CHECKING, Any, Callable

import lvgl as lv

from ui import icons, theme, widgets, wording

if TYPE_CHECKING:
    from agent.turn import Turn


class Worklog:
    """Puts its arrow in `head`, and its entries below. They exist only while it is open."""

    def __init__(self, cell: Any, head: Any) -> None:
        self._cell = cell
        self._arrow = widgets.label(head, icons.EXPAND, "icon", theme.MUTED)
        self._list: Any = None

    def toggle(self, entries: list[Any]) -> None:
        self._arrow.set_text(icons.EXPAND if self._list else icons.COLLAPSE)
        if self._list:
            self._list.delete()
            self._list = None
            return
        self._list = widgets.column(self._cell, pad_all=24, pad_top=8, pad_gap=10)
        self.update(entries)
        self._cell.update_layout()
        self._cell.scroll_to_view_recursive(False)

    def update(self, entries: list[Any]) -> None:
        if not self._list:
            return
        self._list.clean()
        for elapsed_ms, text in entries or [(0, "Started")]:
            entry = widgets.box(self._list, flex_flow=lv.FLEX_FLOW.ROW)
            widgets.label(
                entry, wording.minutes(elapsed_ms // 1000), "small", theme.MUTED, width=84
            )
            widgets.paragraph(entry, text, "small", flex_grow=1)


class ProgressCell:
    def __init__(self, parent: Any, turn: "Turn", stop: Callable[[], Any]) -> None:
        self.turn = turn
        self._shown: tuple[Any, ...] = (None, None, None)
        self._cell = widgets.column(
            parent, radius=theme.RADIUS_CARD, border_width=2, border_color=theme.BORDER
        )
        top = widgets.row(self._cell, pad_all=12, pad_gap=4)
        head = widgets.touchable(
            top,
            lambda: self._worklog.toggle(turn.worklog),
            flex_grow=1,
            pad_ver=9,
            pad_hor=12,
        )
        widgets.spinner(head)
        texts = widgets.column(head, flex_grow=1)
        self._phase = widgets.paragraph(texts, "", "bold")
        self._detail = widgets.line(texts, "", "small", theme.MUTED)
        self._worklog = Worklog(self._cell, head)
        widgets.button(top, "Stop", stop, "secondary", width=124)

    def refresh(self) -> None:
        turn = self.turn
        latest = turn.worklog[-1] if turn.worklog else None
        facts = [wording.minutes(turn.elapsed_ms // 1000)]
        if turn.steps:
            facts.append(wording.count(turn.steps, "step"))
        if latest:
            facts.append(latest[1])
        phase, detail = turn.phase, " · ".join(facts)
        if phase != self._shown[0]:
            self._phase.set_text(phase.replace(", ", ",\n"))
        if detail != self._shown[1]:
            self._detail.set_text(detail)
        if latest is not self._shown[2]:
            self._worklog.update(turn.worklog)
        self._shown = (phase, detail, latest)

    def delete(self) -> None:
        self._cell.delete()
