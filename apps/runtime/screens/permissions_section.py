"""The apps' part of the list of standing permissions."""

from typing import TYPE_CHECKING

from apps.runtime.events import APPS_CHANGED
from apps.runtime.records import Record
from system.errors import Failure

if TYPE_CHECKING:
    from apps.parts import AppParts
    from ui.settings.permissions import AddRow


async def add_rows(parts: AppParts, add_row: AddRow) -> None:
    apps = parts.apps

    def add(name: str, permission: str, wish: str) -> None:
        def revoke() -> None:
            apps.permissions(name).revoke(permission, "person")
            parts.events.emit(APPS_CHANGED, {})

        add_row("Apps", wish[0].upper() + wish[1:], apps.library.info(name).title, revoke)

    for name in apps.library.names():
        if not Record(name).load().get("grants"):  # Which spares reading all of its files.
            continue
        await apps.library.read_ahead(name)
        try:
            permissions = apps.permissions(name)
        except Failure:  # Too large to run, or deleted meanwhile.
            continue
        for each in permissions.granted:
            add(name, each, permissions.wording(each) or each)
