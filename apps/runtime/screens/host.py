"""The page that an app runs on. Leaving it ends the run."""

from typing import TYPE_CHECKING

from apps.runtime.events import APP_DELETED, APP_ENDED
from apps.runtime.screens import trouble
from system.errors import Failure
from ui import faults

if TYPE_CHECKING:
    import lvgl as lv

    from apps.parts import AppParts
    from apps.runtime.events import RunState
    from apps.runtime.run import Run
    from ui.page import Page


def build(page: Page, parts: AppParts, name: str, run: "Run | None" = None) -> None:
    """Starts the app, unless `run` is one that has just been started."""
    apps = parts.apps

    def leave_if_deleted() -> None:
        if not apps.library.exists(name):
            page.shell.home()

    async def read_then_host() -> None:
        await apps.library.read_ahead(name)
        _host(page, parts, name, None)

    page.after((APP_DELETED,), leave_if_deleted)
    if not run and apps.library.is_slow_to_read(name):
        page.spawn(read_then_host)
    else:
        _host(page, parts, name, run)


def _host(page: Page, parts: AppParts, name: str, run: "Run | None") -> None:
    apps = parts.apps
    try:
        page.shell.status_bar.set_title(apps.library.info(name).title)
        shown: Run = run or apps.launch(name)
    except Failure as error:
        trouble.not_started(page, parts, name, error)
        return

    notices: list[lv.obj] = []

    def tell_of_stall() -> None:
        while notices and page.is_open:
            notices.pop().delete()
        if shown.stall and shown.is_live:
            from apps.runtime.screens import stall

            notices.append(stall.show(page, parts, shown))

    def on_ended(ended: RunState) -> None:
        if ended["generation"] != shown.generation:
            return
        tell_of_stall()
        if shown.crash:
            trouble.crashed(page, parts, shown.crash)
        else:
            page.shell.home()

    shown.on_stall = faults.guarded(tell_of_stall)
    page.on_close(shown.stop)
    page.on_event(APP_ENDED, on_ended)
    if shown.surface:
        shown.surface.show_on(page)
