"""Apps that are copied to the flash as files, of which the library knows nothing."""

import asyncio
from typing import TYPE_CHECKING

from apps.runtime.events import APPS_CHANGED
from apps.runtime.library import FOLDER, is_name
from system import files

if TYPE_CHECKING:
    from system.events import Events


def follow(events: Events) -> None:
    """Gives usable names to those that are there, and tells of each that comes or goes."""
    is_told = True

    def note_told() -> None:
        nonlocal is_told
        is_told = True

    async def tell() -> None:
        """Later, by when the library has told of a change of its own."""
        if not is_told:
            events.emit(APPS_CHANGED, {})

    def notice(path: str, only_grew: bool) -> None:
        nonlocal is_told
        if is_told and path.startswith(FOLDER + "/"):
            is_told = False
            asyncio.create_task(tell())

    for name in files.names(FOLDER):
        if not is_name(name[:-3] if name.endswith(".py") else name):
            from apps.runtime import naming

            naming.rename_stray(name)
    events.after((APPS_CHANGED,), note_told)
    files.watch(notice)
