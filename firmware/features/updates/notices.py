"""The daily check for an update, and the banners that tell the owner of one."""

import asyncio
from typing import TYPE_CHECKING

from firmware.features.updates.declared import UPDATE
from ui import icons, theme
from ui.banners import Banner

if TYPE_CHECKING:
    from firmware.features.updates.updater import Updater
    from ui.shell import Shell

FIRST_CHECK_AFTER_S = 300
CHECK_EVERY_S = 24 * 3600
RETRY_AFTER_S = 3600
PAGE = "firmware.features.updates.pages.updates"
TOPIC = "updates"


class UpdateNotices:
    def __init__(self, updater: Updater, shell: Shell, is_safe_mode: bool) -> None:
        self._updater = updater
        self._shell = shell
        self._is_safe_mode = is_safe_mode
        shell.events.after((UPDATE,), self._tell_of_failure)

    async def run(self) -> None:
        updater = self._updater
        if updater.trial.is_running:
            await updater.settle()
            last = updater.trial.record
            if last["outcome"] == "installed":
                self._show(icons.CHECKED, theme.SUCCESS, "Updated", "tabclaw " + last["to"])
            else:
                self._show(icons.ALERT, theme.WARNING, "The update was undone", last["reason"])
        await asyncio.sleep(FIRST_CHECK_AFTER_S)
        while True:
            if updater.is_set_up:
                await updater.check()
            version = updater.release.version if updater.release else ""
            # One that was rolled back can be installed again, but is not urged.
            if updater.state == "available" and version != updater.trial.record.get("to"):
                self._show(icons.REFRESH, theme.ACCENT, "Update available", "tabclaw " + version)
            await asyncio.sleep(RETRY_AFTER_S if updater.state == "failed" else CHECK_EVERY_S)

    def _tell_of_failure(self) -> None:
        if self._updater.error and self._updater.release:
            self._show(icons.ALERT, theme.DANGER, "The update failed", self._updater.error.message)

    def _show(self, icon: str, color: int, title: str, text: str) -> None:
        if self._shell.topic != TOPIC:
            self._shell.banners.show(TOPIC, Banner(icon, color, text, title, self._open_page))

    def _open_page(self) -> None:
        if not self._is_safe_mode:
            self._shell.open("settings")
        self._shell.push(self._shell.build, PAGE)
