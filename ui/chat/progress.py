"""The live cell of a running turn, and the worklog that it shares with a finished one."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from ui import icons, theme, widgets, wording

if TYPE_CHECKING:
    from agent.turn import Turn
    from ui.overlays import Edge

SILENT = "The model may be busy, or still thinking. Wait, or stop it and try another."
_TIME_WIDTH, _STOP_WIDTH, _HEAD_PAD = 84, 124, 9


class Worklog:
    """A turn's log: an arrow in `head`, and below it entries that exist only while it is open."""

    def __init__(self, cell: lv.obj, head: lv.obj) -> None:
        self._cell = cell
        self._arrow = widgets.label(head, icons.EXPAND, "icon", theme.MUTED)
        self._list: lv.obj | None = None

    def toggle(self, entries: list[tuple[int, str]]) -> None:
        self._arrow.set_text(icons.EXPAND if self._list else icons.COLLAPSE)
        if self._list:
            self._list.delete()
            self._list = None
            return
        self._list = widgets.column(
            self._cell, pad_all=theme.SPACE_6, pad_top=theme.SPACE_2, pad_gap=theme.LABEL_GAP
        )
        self.update(entries)
        self._cell.update_layout()
        self._cell.scroll_to_view_recursive(False)

    def update(self, entries: list[tuple[int, str]]) -> None:
        if not self._list:
            return
        self._list.clean()
        for elapsed_ms, text in entries or [(0, "Started")]:
            entry = widgets.box(self._list, flex_flow=lv.FLEX_FLOW.ROW)
            time = wording.minutes(elapsed_ms // 1000)
            widgets.label(entry, time, "small", theme.MUTED, width=_TIME_WIDTH)
            widgets.paragraph(entry, text, "small", flex_grow=1)


class ProgressCell:
    """Its spinner gives way to a pencil while the edge is held, as it is when text arrives."""

    def __init__(
        self,
        parent: lv.obj,
        turn: "Turn",
        edge: Edge,
        stop: Callable[[], object],
        choose_model: Callable[[], object],
    ) -> None:
        self._turn = turn
        self._edge = edge
        self._choose_model = choose_model
        self._advice: lv.obj | None = None
        self._is_still = False
        self._shown: tuple[object, ...] = (None, None, None)
        self._cell = widgets.outlined(widgets.column(parent, radius=theme.RADIUS_CARD))
        self._cell.move_to_index(0)  # Before the messages that wait for it.
        top = widgets.row(self._cell, pad_all=theme.SPACE_3, pad_gap=theme.SPACE_1)
        look = {"flex_grow": 1, "pad_ver": _HEAD_PAD, "pad_hor": theme.SPACE_3}
        head = widgets.touchable(top, lambda: self._worklog.toggle(turn.worklog), **look)
        self._spinner = widgets.spinner(head)
        size = theme.line_height("icon")
        self._pencil = widgets.label(head, icons.PENCIL, "icon", theme.ACCENT, width=size)
        widgets.show(self._pencil, False)
        texts = widgets.column(head, flex_grow=1)
        self._phase = widgets.paragraph(texts, "", "bold")
        self._detail = widgets.line(texts, "", "small", theme.MUTED)
        self._worklog = Worklog(self._cell, head)
        widgets.button(top, "Stop", stop, "secondary", width=_STOP_WIDTH)

    def refresh(self) -> None:
        turn = self._turn
        if self._edge.is_held != self._is_still:
            self._is_still = not self._is_still
            widgets.show(self._spinner, not self._is_still)
            widgets.show(self._pencil, self._is_still)
        latest = turn.worklog[-1] if turn.worklog else None
        facts = [wording.minutes(turn.elapsed_ms // 1000)]
        if turn.steps:
            facts.append(wording.count(turn.steps, "step"))
        if latest:
            facts.append(latest[1])
        phase, detail = turn.phase, " · ".join(facts)
        if phase != self._shown[0]:
            self._phase.set_text(phase.replace(", ", ",\n"))
            self._advise(turn.is_model_silent)
        if detail != self._shown[1]:
            self._detail.set_text(detail)
        if latest is not self._shown[2]:
            self._worklog.update(turn.worklog)
        self._shown = (phase, detail, latest)

    def delete(self) -> None:
        self._cell.delete()

    def _advise(self, is_silent: bool) -> None:
        if self._advice:
            self._advice.delete()
            self._advice = None
        if is_silent:
            self._advice = widgets.stack(self._cell, pad_all=theme.SPACE_6, pad_top=0)
            widgets.paragraph(self._advice, SILENT, "small", theme.MUTED)
            widgets.button(self._advice, "Model settings", self._choose_model, "secondary")
