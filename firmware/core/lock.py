"""The PIN's lock on the screen and the USB link, and the factory reset that is the way out."""

import asyncio
from typing import TYPE_CHECKING

from system import pin
from system.errors import Failure
from system.events import BOOTED, SCREEN_SLEEP
from ui import frames, icons

if TYPE_CHECKING:
    from channels.serial.lock import LinkLock
    from firmware.attempt import Attempt
    from firmware.parts import SafeParts
    from system.events import State
    from tools_registry.commands import Command
    from ui.shell import Shell

IDLE_MS = 10 * 60_000  # For a screen that is set never to sleep, as it is on USB power.
_PAGES = "firmware.core.pages."


def attach(parts: SafeParts) -> None:
    shell, link = parts.shell, parts.serial.lock
    lock = Lock(shell, link, parts.attempt)

    def commands() -> list[Command]:
        from firmware.commands.factory_reset import reset_commands

        return link.commands() + reset_commands(parts.attempt)

    def add_rows() -> None:  # Below the features' rows.
        shell.add_row(frames.DEVICE, icons.LOCK, "PIN lock", _PAGES + "pin")
        shell.add_row(
            frames.SYSTEM, icons.TRASH, "Factory reset", _PAGES + "factory_reset", has_summary=False
        )

    def lock_if_asleep(screen: State) -> None:
        if screen["state"] == "asleep":
            lock.lock_screen()

    parts.offer(lock)
    parts.commands.add_later(commands)
    parts.events.on(SCREEN_SLEEP, lock_if_asleep)
    shell.add_section(frames.SETUP, _PAGES + "pin_offer")
    parts.events.after((BOOTED,), add_rows)
    lock.lock_screen()


class Lock:
    """The screen and the link are unlocked apart, each by the PIN."""

    def __init__(self, shell: Shell, link: LinkLock, attempt: Attempt) -> None:
        self._shell = shell
        self._link = link
        self._attempt = attempt
        self._watch: asyncio.Task[None] | None = None
        self._follow_pin()

    def set_pin(self, digits: str | None) -> None:
        """None removes it."""
        if digits is None:
            pin.remove()
        elif self._attempt.is_on_trial:  # The firmware that it may go back to may have no lock.
            raise Failure("busy", "An update is being tried.", "Try again in a minute.")
        else:
            pin.store(digits)
        self._link.close()
        self._follow_pin()

    def lock_all(self) -> None:
        self._link.close()
        self.lock_screen()

    def lock_screen(self) -> None:
        if self.has_pin:
            self._shell.lock(_PAGES + "lock_screen")

    def _follow_pin(self) -> None:
        self.has_pin = pin.is_set()
        if self._watch:
            self._watch.cancel()
        self._watch = asyncio.create_task(self._lock_when_idle()) if self.has_pin else None

    async def _lock_when_idle(self) -> None:
        while True:
            left_ms = IDLE_MS - self._shell.drawing.untouched_ms()
            if left_ms <= 0:
                self.lock_screen()
            await asyncio.sleep_ms(left_ms if left_ms > 0 else IDLE_MS)
