"""The card that tells how a job's last run went, with all that it gave."""

from typing import TYPE_CHECKING, Iterator

from firmware.features.schedule import wording
from firmware.features.schedule.pages import status
from system.events import SCREEN_TURN
from ui import theme, widgets
from ui.markdown.view import MarkdownView

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.features.schedule.job import Job
    from firmware.parts import Parts
    from ui.page import Page


class ResultCard:
    def __init__(self, page: Page, parent: lv.obj, parts: Parts, job: Job) -> None:
        self._page, self._parts, self._job = page, parts, job
        card = widgets.card(parent)
        self._heading = widgets.paragraph(card, "", "bold")
        self._text = widgets.column(card)
        self._counts = widgets.paragraph(card, "", "small", theme.MUTED)
        self._link = widgets.button(card, "Open its conversation", self._open_chat, "secondary")
        self._shown: str | None = None
        self._body = parent
        page.after((SCREEN_TURN,), self._redraw)  # A table is laid out for its width.

    def renew(self) -> None:
        job = self._job
        last_run, color = status.last_run(self._parts.clock, job)
        self._heading.set_text(last_run)
        widgets.set_color(self._heading, color)
        self._counts.set_text(f"Runs: {job.runs} · Skipped: {job.misses}")
        has_chat = job.task["do"] == "agent" and self._parts.conversations.exists(job.session_id)
        widgets.show(self._link, has_chat and job.runs)
        if (text := job.output or job.detail) != self._shown:
            self._shown = text
            self._redraw()

    def _redraw(self) -> None:
        self._page.fill(self._draw(self._shown or ""))  # In turn, as each clears the last.

    def _draw(self, text: str) -> Iterator[None]:
        self._text.clean()
        widgets.show(self._text, text)
        if self._job.task["do"] != "agent":  # A program's output is not Markdown.
            widgets.paragraph(self._text, wording.outcome(self._job.task, text))
        else:
            view = MarkdownView(self._text)
            view.feed(text + "\n")
            while view.draw():
                yield
        self._body.invalidate()  # LVGL leaves a part of the scrollbar stale when a page grows.

    def _open_chat(self) -> None:
        if self._parts.conversations.exists(self._job.session_id):
            self._parts.conversations.select(self._job.session_id)
            self._page.shell.open("chat")
