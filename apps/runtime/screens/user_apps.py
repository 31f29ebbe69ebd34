"""The page of the owner's apps: what each may do, and a way to delete it."""

from typing import TYPE_CHECKING

from apps.runtime.events import APPS_CHANGED
from apps.runtime.screens import emblem
from system.errors import Failure
from ui import following, frames, icons, theme, widgets

if TYPE_CHECKING:
    from apps.parts import AppParts
    from apps.runtime.supervisor import Supervisor
    from ui.page import Page

_BUTTON_WIDTH = 170


def summary(parts: AppParts) -> str:
    count = len(parts.apps.library.names())
    return f"{count} installed" if count else "None yet"


def build(page: Page, parts: AppParts) -> None:
    body = page.layout("Apps")

    def add_row(name: str) -> None:
        app = parts.apps.library.info(name)
        detail = _status(parts.apps, name)
        widgets.list_row(body, app.title, page.opener(_app, parts, name), detail, emblem.icon(app))

    async def draw() -> None:
        body.clean()
        library = parts.apps.library
        for name in library.names():
            await library.read_ahead(name)
            if library.exists(name):
                add_row(name)
        if not body.get_child_count():
            widgets.empty_state(body, icons.APP, "No apps yet", "Ask for one in Chat.")

    page.after((APPS_CHANGED,), following.redrawing(page, draw))
    page.shell.build_sections(page, frames.APPS)


def _status(apps: Supervisor, name: str) -> str:
    try:
        count = len(apps.permissions(name).granted)
        if apps.is_skipped(name):
            return "Skipped: it keeps crashing"
    except Failure as error:
        return "Cannot run: " + error.message
    return f"{count or 'No'} permission{'' if count == 1 else 's'}"


def _app(page: Page, parts: AppParts, name: str) -> None:
    apps = parts.apps
    app = apps.library.info(name)
    body = page.layout(app.title)
    head = widgets.centered(body, pad_ver=theme.SPACE_6, pad_gap=theme.SPACE_SMALL)
    emblem.badge(head, app)
    place = name + ("/" if apps.library.folder(name) else ".py")
    widgets.label(head, place + (app.version and " · version " + app.version), "small", theme.MUTED)
    rows = widgets.stack(body)

    def add_row(permission: str, wish: str, is_granted: bool) -> None:
        def change() -> None:
            if is_granted:
                apps.permissions(name).revoke(permission, "person")
            else:
                apps.permissions(name).grant([permission], "person")
            parts.events.emit(APPS_CHANGED, {})

        card = widgets.card(rows, radius=theme.RADIUS_CONTROL, pad_ver=theme.SPACE_SMALL)
        row = widgets.row(card)
        widgets.paragraph(row, wish[0].upper() + wish[1:], flex_grow=1)
        text, kind = ("Revoke", "secondary") if is_granted else ("Allow", "primary")
        widgets.button(row, text, change, kind, width=_BUTTON_WIDTH)

    async def refresh() -> None:
        await apps.library.read_ahead(name)
        if not apps.library.exists(name):
            page.close()
            return
        rows.clean()
        try:
            permissions = apps.permissions(name)
        except Failure:  # Too large to run, so it can only be deleted.
            return
        wanted = [each for each in permissions.declared if each not in permissions.granted]
        if not permissions.granted:
            widgets.caption(rows, "It may use its screen and its own saved data, and nothing else.")
        for title, listed in (("It may", permissions.granted), ("It would like to", wanted)):
            if listed:
                widgets.caption(rows, title)
            for each in listed:
                add_row(each, permissions.wording(each) or each, listed is not wanted)

    def confirm_delete() -> None:
        text = "Its saved data and its permissions go with it."
        page.shell.dialog.confirm(
            f"Delete {app.title}?", text, "Keep", "Delete", lambda: apps.delete(name)
        )

    page.after((APPS_CHANGED,), following.redrawing(page, refresh))
    widgets.button(page.footer(), "Delete app", confirm_delete, "danger")
