"""Firmware updates: the daily check, its banners, and the messages for keys and status."""

import asyncio
from typing import TYPE_CHECKING, Any

from firmware.features.updates import declared as declared
from firmware.features.updates.updater import Updater
from system import signed
from system.errors import Failure
from ui import frames, icons, theme
from ui.banners import Banner

if TYPE_CHECKING:
    from firmware.parts import Parts
    from system.shapes import JsonOut
    from tools_registry.request import Request

FIRST_CHECK_AFTER_S = 300
CHECK_EVERY_S = 24 * 3600
RETRY_AFTER_S = 3600


def attach(parts: Parts) -> None:
    updater = parts.updater = Updater(parts)

    async def update(request: Request) -> JsonOut:
        if request.choice("op", ("status", "check"), "status") == "check":
            await updater.check()
        return updater.describe() | {"type": "update"}

    async def keys(request: Request) -> JsonOut:
        op = request.choice("op", ("list", "trust", "revoke"), "list")
        try:
            if op == "trust":
                purpose = request.choice("purpose", signed.PURPOSES)
                signed.trust(request.text("key"), purpose, request.text("name", "Unnamed key"))
            elif op == "revoke":
                signed.revoke(request.text("id"))
        except Failure as error:
            raise Failure(error.code, str(error))
        if op != "list":
            parts.events.emit("keys_changed", {})
        return {"type": "keys", "keys": signed.trusted_keys()}

    def on_event(event: dict[str, Any]) -> None:
        kind = event["kind"]
        if kind == "keys_changed" or (
            kind == "settings_changed" and "update_feed" in event["keys"]
        ):
            updater.forget()
        elif kind == "update" and event["state"] == "failed" and updater.release:
            _announce(parts, icons.ALERT, theme.DANGER, "The update failed", str(updater.error))

    parts.serial.handle("update", update, slow=True)
    parts.serial.handle("keys", keys)
    parts.events.subscribe(on_event)
    parts.serve("update check", _keep_current(parts, updater))
    parts.shell.add_row(frames.SYSTEM, icons.REFRESH, "Updates", __name__ + ".pages.updates")
    parts.shell.add_section(frames.SAFE_MODE, __name__ + ".pages.safe_mode_section")


async def _keep_current(parts: Parts, updater: Updater) -> None:
    if updater.trial.is_running:
        await updater.settle()
        last = updater.trial.record
        if last["outcome"] == "installed":
            _announce(parts, icons.CHECKED, theme.SUCCESS, "Updated", "tabclaw " + last["to"])
        else:
            _announce(parts, icons.ALERT, theme.WARNING, "The update was undone", last["reason"])
    await asyncio.sleep(FIRST_CHECK_AFTER_S)
    while True:
        if updater.is_set_up:
            await updater.check()
        version = updater.release.version if updater.release else ""
        # One that was rolled back can be installed again, but is not urged.
        if updater.state == "available" and version != updater.trial.record.get("to"):
            _announce(parts, icons.REFRESH, theme.ACCENT, "Update available", "tabclaw " + version)
        await asyncio.sleep(RETRY_AFTER_S if updater.state == "failed" else CHECK_EVERY_S)


def _announce(parts: Parts, icon: str, color: int, title: str, text: str) -> None:
    from firmware.features.updates.pages import updates

    shell = parts.shell

    def open_page() -> None:
        if not parts.attempt.is_safe:
            shell.open("settings")
        shell.push(updates.build, parts)

    if shell.topic != updates.TOPIC:
        shell.banners.show(updates.TOPIC, Banner(icon, color, text, title, open_page))
