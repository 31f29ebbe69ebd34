"""What takes the place of an app that crashed, or could not start."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from agent.caller import AT_DEVICE
from apps.runtime.app_files import MAIN
from apps.runtime.library import unix
from system import text
from system.errors import Failure
from ui import icons, theme, widgets

if TYPE_CHECKING:
    from apps.parts import AppParts
    from apps.runtime.library import Library
    from apps.runtime.records import Crash
    from ui.page import Page

MAX_ERROR_BYTES = 200
MAX_QUOTED_BYTES = 100


def crashed(page: Page, parts: AppParts, crash: Crash) -> None:
    name = crash["app"]
    is_skipped = parts.apps.is_skipped(name)
    title = parts.apps.library.info(name).title
    if is_skipped:
        area = _notice(page, title + " keeps crashing", "It is skipped until you try it again.")
    else:
        area = _notice(page, title + " crashed", "The rest of the device is unharmed.")
    card = widgets.card(area, text_align=lv.TEXT_ALIGN.LEFT)
    widgets.paragraph(card, text.clip(crash["error"], MAX_ERROR_BYTES), "body", theme.DANGER)
    if crash["line"]:
        file = crash.get("file", name + ".py")
        widgets.paragraph(card, f"{file}, line {crash['line']}", "small", theme.MUTED)
        if quoted := _source_line(parts.apps.library, crash):
            widgets.paragraph(card, quoted, "mono")

    def try_again() -> None:
        parts.apps.unskip(name)
        page.shell.open("app", name)

    widgets.box(area, height=theme.SPACE_2)
    if parts.model.is_configured:
        offer_fix(area, page, parts, name, "crashed")
    widgets.button(area, "Try again", try_again, "secondary")


def not_started(page: Page, parts: AppParts, name: str, error: Failure) -> None:
    if error.code == "skipped" and (crash := parts.apps.last_crash(name)):
        crashed(page, parts, crash)
    else:
        area = _notice(
            page, "The app could not start", error.message[0].upper() + error.message[1:]
        )
        for title, stop in parts.apps.background.holders() if error.code == "busy" else ():
            _offer_to_stop(area, page, title, stop, name)
        widgets.button(area, "Try again", lambda: page.shell.open("app", name), "secondary")


def offer_fix(area: lv.obj, page: Page, parts: AppParts, name: str, what: str) -> None:
    request = f"My app {name} {what}. Read its last crash, and fix it."
    widgets.button(area, "Ask the agent to fix it", lambda: _ask_for_fix(page, parts, request))


def _offer_to_stop(
    area: lv.obj, page: Page, title: str, stop: Callable[[], None], app: str
) -> None:
    def stop_and_open() -> None:
        stop()
        page.shell.open("app", app)

    widgets.button(area, "Stop " + title, stop_and_open, "danger")


def _notice(page: Page, title: str, detail: str) -> lv.obj:
    return widgets.empty_state(page.root, icons.BUG, title, detail)


def _source_line(library: Library, crash: Crash) -> str:
    number = crash["line"]
    if not number or library.revision_of(crash["app"]) != crash["revision"]:
        return ""
    lines = unix(library.read(crash["app"], crash.get("file", MAIN))).split(b"\n", number)
    line = lines[number - 1] if number <= len(lines) else b""
    return text.one_line(text.decode(line[: text.boundary(line, 1000)]), MAX_QUOTED_BYTES)


def _ask_for_fix(page: Page, parts: AppParts, request: str) -> None:
    """The error stays out of the request: the app wrote it, and the person did not."""
    try:
        parts.backlog.send(request, parts.conversations.new(), AT_DEVICE)
    except Failure as refusal:
        page.complain(str(refusal))
        return
    page.shell.open("chat")
