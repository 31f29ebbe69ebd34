"""Every standing permission, each of which can be taken back here."""

from typing import TYPE_CHECKING, Callable

from tools_registry.grants import FOR_GUESTS
from ui import frames, icons, theme, widgets

if TYPE_CHECKING:
    import lvgl as lv

    from memory.conversation import Conversation
    from tools_registry.grants import Grant
    from ui.page import Page
    from ui.parts import ScreenParts

    AddRow = Callable[[str, str, str, Callable[[], object]], None]  # Group, title, detail, revoke.


def build(page: Page, parts: ScreenParts) -> None:
    body, grants = page.layout("Permissions"), parts.grants
    groups: dict[str, lv.obj] = {}  # Each holds its caption, then its rows.
    is_whole = False

    def add_row(group: str, title: str, detail: str, revoke: Callable[[], object]) -> None:
        def confirm() -> None:
            text = f"“{title}” will need your approval again."
            page.shell.dialog.confirm("Revoke this?", text, "Keep", "Revoke", take_back)

        def take_back() -> None:
            revoke()
            row.delete()
            if groups[group].get_child_count() == 1:
                groups.pop(group).delete()
            show_if_empty()

        if group not in groups:
            groups[group] = widgets.column(body, pad_gap=theme.SPACE_SMALL)
            widgets.caption(groups[group], group)
        row = widgets.list_row(groups[group], title, confirm, detail, mark=icons.TRASH)

    def add_grant(group: str, grant: Grant, chat: Conversation | None) -> None:
        def revoke() -> None:
            if not chat or parts.conversations.exists(chat.id):
                grants.revoke(grant.stored, chat)

        names = [person.name for id in grant.people if (person := grants.paired(id))]
        title, details = grant.name, [chat.title] if chat else []
        if FOR_GUESTS in title and names and grant.people[0]:
            title = title.replace(FOR_GUESTS, " for " + names[0])
        elif names:
            details.append("Through " + names[-1])
        add_row(group, title, " · ".join(details), revoke)

    def show_if_empty() -> None:
        if is_whole and not groups:
            text = "What you allow for a chat, an app, an automation or always is listed here."
            widgets.empty_state(body, icons.SHIELD, "Nothing yet", text)

    async def fill() -> None:
        nonlocal is_whole
        for grant in reversed(grants.standing(None)):
            add_grant("Always", grant, None)
        for module in page.shell.sections(frames.PERMISSIONS):
            await frames.load(module).add_rows(parts, add_row)
        for summary in await parts.conversations.listing("grants"):
            if parts.conversations.exists(summary["id"]):
                chat = parts.conversations.get(summary["id"])
                for grant in grants.standing(chat):
                    add_grant("For one chat", grant, chat)
        is_whole = True
        show_if_empty()

    page.spawn(fill)
