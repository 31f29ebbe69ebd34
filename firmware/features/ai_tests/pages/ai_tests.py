"""How the last task went, how quick and exact the model is, and how many tokens it has taken."""

from typing import TYPE_CHECKING

import lvgl as lv

from firmware.features.ai_tests.declared import PROBE, USAGE
from firmware.features.ai_tests.probes import CORRECTNESS, NAMES, SPEED, TOOLS, Probes
from firmware.features.ai_tests.usage import Usage
from ui import icons, theme, widgets, wording

if TYPE_CHECKING:
    from firmware.features.ai_tests.probes import ProbeResult
    from firmware.features.ai_tests.usage import TaskFacts
    from firmware.parts import Parts
    from ui.page import Page

_PROBES = (
    (SPEED, "Response speed", "A short reply, without tools"),
    (TOOLS, "Tools-on latency", "The same, with two tools on offer"),
    (CORRECTNESS, "Tool correctness", "Asks for a call, and does not run it"),
)
_OUTCOMES = {
    "done": (icons.CHECKED, theme.SUCCESS, "Last task finished"),
    "error": (icons.ALERT, theme.DANGER, "Last task failed"),
    "cancelled": (icons.STOP, theme.WARNING, "Last task was stopped"),
}
_NO_TASK = (icons.INFO, theme.MUTED, "No task yet")


def build(page: Page, parts: Parts) -> None:
    probes, usage = parts.feature(Probes), parts.feature(Usage)
    body = page.layout("AI Tests")
    banner = widgets.column(body)
    rows = widgets.stack(body)
    tokens = widgets.column(body)

    def run(*names: str) -> None:
        if probes.pending:
            page.complain("A test is running. Wait for it to end.")
        else:
            page.shell.banners.clear(page)
            page.spawn(lambda: probes.run(names))

    def add_probe(name: str, title: str, about: str) -> None:
        result, pending = probes.results.get(name), probes.pending
        detail = about if name in pending or not result else _describe(result)
        row = widgets.list_row(rows, title, lambda: run(name), detail, mark="")
        if name in pending[:1]:
            widgets.spinner(row)
        elif name in pending:
            widgets.label(row, "Waiting", "small", theme.MUTED)
        elif result:
            verdict, color = _verdict(result)
            widgets.label(row, verdict, "bold", color)
        else:
            widgets.label(row, icons.PLAY, "icon", theme.ACCENT)

    def draw_probes() -> None:
        rows.clean()
        for probe in _PROBES:
            add_probe(*probe)

    def draw_usage() -> None:
        _last_task(banner, usage.last_task)
        _tokens(tokens, usage.counts)

    def confirm_reset() -> None:
        text = "The counts on this device go back to zero."
        page.shell.dialog.confirm("Reset token usage?", text, "Keep", "Reset", usage.reset)

    footer = page.footer()
    widgets.button(footer, "Reset usage", confirm_reset, "secondary", flex_grow=1)
    widgets.button(footer, "Run all", lambda: run(*NAMES), flex_grow=1)
    page.after((PROBE,), draw_probes)
    page.after((USAGE,), draw_usage)
    draw_probes()
    draw_usage()


def _verdict(result: ProbeResult) -> tuple[str, int]:
    if result.get("err") == "busy":
        return "Busy", theme.WARNING
    if not result["ok"]:
        return "Fail", theme.DANGER
    return "Pass" if result["probe"] == CORRECTNESS else _ms(result["ms"]), theme.SUCCESS


def _describe(result: ProbeResult) -> str:
    if not result["ok"]:
        return result["detail"] + (f" ({_ms(result['ms'])})" if result["ms"] else "")
    if result["probe"] == CORRECTNESS:
        return "A valid call in " + _ms(result["ms"])
    return "It began after " + _ms(result["first_ms"])


def _ms(elapsed_ms: int) -> str:
    return f"{elapsed_ms:,} ms"


def _last_task(parent: lv.obj, task: TaskFacts | None) -> None:
    parent.clean()
    icon, color, title = _OUTCOMES[task["outcome"]] if task else _NO_TASK
    detail = "None has ended since the device started."
    if task:
        facts = [wording.duration(task["elapsed_ms"]), wording.count(task["steps"], "tool step")]
        if task["steps"]:
            facts.append(f"{task['succeeded']} ok, {task['steps'] - task['succeeded']} failed")
        detail = " · ".join(facts)
    edge = {"border_width": theme.HAIRLINE, "border_color": color if task else theme.BORDER}
    row = widgets.row(
        parent, radius=theme.RADIUS_CONTROL, pad_all=theme.SPACE_6, pad_gap=theme.SPACE_6, **edge
    )
    widgets.label(row, icon, "icon", color)
    texts = widgets.column(row, flex_grow=1, pad_gap=theme.SPACE_HALF)
    widgets.line(texts, title, "bold")
    widgets.paragraph(texts, detail, "small", theme.MUTED)


def _tokens(parent: lv.obj, counts: dict[str, int]) -> None:
    parent.clean()
    card = widgets.card(parent, radius=theme.RADIUS_CONTROL, pad_gap=theme.SPACE_3)
    last = counts["last_prompt"], counts["last_completion"]
    total = counts["prompt"], counts["completion"]
    table = [("Tokens", "Last request", wording.count(counts["requests"], "request"))]
    for name, one, all in zip(
        ("Prompt", "Completion", "Total"), last + (sum(last),), total + (sum(total),)
    ):
        table.append((name, f"{one:,}", f"{all:,}"))
    for cells in table:
        row = widgets.row(card, pad_gap=0)
        font = "bold" if cells is table[-1] else "small" if cells is table[0] else "body"
        color = theme.MUTED if cells is table[0] else theme.TEXT
        widgets.line(row, cells[0], font, color, flex_grow=9)
        for cell, share in zip(cells[1:], (8, 11)):
            widgets.line(row, cell, font, color, flex_grow=share, text_align=lv.TEXT_ALIGN.RIGHT)
