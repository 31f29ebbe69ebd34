"""The list of jobs, and the page of one."""

import asyncio
from typing import TYPE_CHECKING, Any, Callable

from firmware.features.schedule import wording
from firmware.features.schedule.pages import editor, status
from firmware.features.schedule.pages.saving import attempt
from ui import icons, pickers, theme, widgets

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job
    from ui.page import Page

_HINT = "Ask in Chat: “Remind me at 9 to stretch”, or “Every morning, fetch the weather”."


def build(page: "Page", parts: Any) -> None:
    body = page.layout("Automations")
    empty = widgets.empty_state(page.root, icons.REPEAT, "Nothing is scheduled", _HINT)
    jobs = parts.scheduler.jobs
    rows: dict[int, tuple[Any, Any]] = {}  # What each job's row says, and the row.
    changed = asyncio.Event()

    def draw(job: "Job", index: int) -> None:
        facts = (
            job.title,
            wording.when(job.trigger),
            status.next_run(parts.scheduler.jobs, parts.clock, job),
        )
        shown = facts + (status.last_run(parts.clock, job), job.enabled)
        if job.id in rows and rows[job.id][0] == shown:
            return
        if job.id in rows:
            rows[job.id][1].delete()
        row = _row(body, shown, lambda: page.push(_details, parts, job), _toggle(page, jobs, job))
        row.move_to_index(index)
        rows[job.id] = shown, row

    async def follow() -> None:
        while True:
            changed.clear()
            for id in [id for id in rows if not jobs.get(id)]:
                rows.pop(id)[1].delete()
            widgets.show(body, jobs.all())
            widgets.show(empty, not jobs.all())
            for index, job in enumerate(jobs.all()):
                draw(job, index)
                await asyncio.sleep_ms(0)
            await changed.wait()

    page.after(("jobs_changed", "clock_set"), changed.set)
    page.every(60_000, changed.set)  # “Tomorrow” becomes “today”.
    page.spawn(follow)


def _toggle(page: "Page", jobs: Any, job: "Job") -> Callable[[], Any]:
    return lambda: attempt(page, jobs.change, job, enabled=not job.enabled)


def _row(
    parent: Any, shown: tuple[Any, ...], open: Callable[[], Any], toggle: Callable[[], Any]
) -> Any:
    title, trigger, next_run, (last_run, color), is_on = shown
    spacing = {"pad_left": theme.SPACE_LARGE, "pad_right": 12, "pad_ver": 20}
    row = widgets.touchable(parent, open, bg_color=theme.SURFACE, **spacing)
    texts = widgets.column(row, flex_grow=1, pad_gap=4)
    widgets.line(texts, title, "bold")
    widgets.line(texts, trigger, "small", theme.ACCENT)
    widgets.line(texts, next_run, "small", theme.MUTED)
    widgets.line(texts, last_run, "small", color)
    pickers.switch(row, is_on, toggle)
    return row


def _details(page: "Page", parts: Any, job: "Job") -> None:
    body = page.layout("")
    jobs = parts.scheduler.jobs

    def ask_to_delete() -> None:
        text = f"“{job.title}” will not run again."
        page.shell.dialog.confirm(
            "Delete this automation?", text, "Keep", "Delete", lambda: jobs.remove(job)
        )

    def draw() -> None:
        if not jobs.get(job.id):
            page.close()
            return
        page.title.set_text(widgets.printable(job.title))
        body.clean()
        state = widgets.card(body, pad_ver=8, pad_right=12)
        line = widgets.row(state)
        widgets.line(line, status.next_run(parts.scheduler.jobs, parts.clock, job), flex_grow=1)
        pickers.switch(line, job.enabled, _toggle(page, jobs, job))
        _facts(body, parts, job)

    widgets.icon_button(page.header, icons.TRASH, ask_to_delete, theme.DANGER)
    footer = page.footer()
    widgets.button(
        footer, "Edit", lambda: page.push(editor.build, parts, job), "secondary", flex_grow=1
    )
    widgets.button(
        footer, "Run now", lambda: attempt(page, parts.scheduler.run_now, job), flex_grow=1
    )
    page.after(("jobs_changed",), draw)
    draw()


def _facts(body: Any, parts: Any, job: "Job") -> None:
    last_run, color = status.last_run(parts.clock, job)
    widgets.caption(body, "Last run")
    card = widgets.card(body)
    widgets.paragraph(card, last_run, "bold", color)
    if job.detail:
        widgets.paragraph(card, job.detail)
    widgets.paragraph(card, f"Runs: {job.runs} · Skipped: {job.misses}", "small", theme.MUTED)
    for name, value in (
        ("When", wording.when(job.trigger)),
        ("What", wording.what(job.task)),
        ("Allowed without asking", "\n".join(job.grants) or "Nothing risky"),
    ):
        widgets.caption(body, name)
        widgets.paragraph(widgets.card(body), value)
