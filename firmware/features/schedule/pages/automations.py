"""The list of jobs, and the page of one."""

import asyncio
from typing import TYPE_CHECKING

from firmware.features.schedule import wording
from firmware.features.schedule.declared import JOBS_CHANGED
from firmware.features.schedule.pages import editor, status
from firmware.features.schedule.pages.result import ResultCard
from firmware.features.schedule.pages.saving import attempt, switch
from firmware.features.schedule.scheduler import Scheduler
from system.events import CLOCK_SET
from ui import icons, theme, widgets

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.features.schedule.job import Job
    from firmware.parts import Parts
    from ui.page import Page

_HINT = "Ask in Chat: “Remind me at 9 to stretch”, or “Every morning, fetch the weather”."


def build(page: Page, parts: Parts) -> None:
    body = page.layout("Automations")
    empty = widgets.empty_state(page.root, icons.REPEAT, "Nothing is scheduled", _HINT)
    scheduler = parts.feature(Scheduler)
    jobs = scheduler.jobs
    rows: dict[int, tuple[object, lv.obj]] = {}  # What each job's row says, and the row.
    changed = asyncio.Event()

    def draw(job: Job, index: int) -> None:
        last_run, color = status.last_run(jobs.clock, job)
        lines = (
            (job.title, "bold", theme.TEXT),
            (wording.when(job.trigger), "small", theme.ACCENT),
            (status.next_run(jobs, job, scheduler.can_run(job)), "small", theme.MUTED),
            (last_run, "small", color),
        )
        shown = lines, job.enabled
        if job.id in rows and rows[job.id][0] == shown:
            return
        if job.id in rows:
            rows[job.id][1].delete()
        look = {
            "bg_color": theme.SURFACE,
            "pad_left": theme.SPACE_LARGE,
            "pad_right": theme.SPACE_3,
        }
        row = widgets.touchable(
            body, page.opener(_details, parts, job), pad_ver=theme.SPACE_5, **look
        )
        texts = widgets.column(row, flex_grow=1, pad_gap=theme.SPACE_1)
        for line in lines:
            widgets.line(texts, *line)
        switch(page, row, jobs, job)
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

    page.after((JOBS_CHANGED, CLOCK_SET), changed.set)
    page.every(60_000, changed.set)  # “Tomorrow” becomes “today”.
    page.spawn(follow)


def _details(page: Page, parts: Parts, job: Job) -> None:
    body = page.layout("")
    scheduler = parts.feature(Scheduler)
    jobs = scheduler.jobs
    state = widgets.row(widgets.card(body, pad_ver=theme.SPACE_2, pad_right=theme.SPACE_3))
    widgets.caption(body, "Last run")
    result = ResultCard(page, body, parts, job)
    facts = widgets.stack(body)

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
        state.clean()
        widgets.line(state, status.next_run(jobs, job, scheduler.can_run(job)), flex_grow=1)
        switch(page, state, jobs, job)
        result.renew()
        facts.clean()
        _facts(facts, scheduler, job)

    widgets.icon_button(page.header, icons.TRASH, ask_to_delete, theme.DANGER)
    footer = page.footer()
    widgets.button(footer, "Edit", page.opener(editor.edit, jobs, job), "secondary", flex_grow=1)
    widgets.button(footer, "Run now", lambda: attempt(page, scheduler.run_now, job), flex_grow=1)
    page.after((JOBS_CHANGED,), draw)
    draw()


def _facts(body: lv.obj, scheduler: Scheduler, job: Job) -> None:
    for name, value in (
        ("When", wording.when(job.trigger)),
        ("What", wording.what(job.task, scheduler.kinds)),
        ("Allowed without asking", "\n".join(job.grants) or "Nothing risky"),
    ):
        widgets.caption(body, name)
        widgets.paragraph(widgets.card(body), value)
    if job.kept:
        widgets.caption(body, "Kept for its next run")
        widgets.paragraph(widgets.card(body), job.kept["text"] or "Nothing")
    if source := job.task.get("source"):
        widgets.caption(body, "Script")
        widgets.paragraph(widgets.card(body), source.strip(), "mono")
