"""The count of failed boots, which decides on safe mode.

It is in RTC memory, which outlasts a reset but not a power cut. So crashes and hangs add up, and
an owner who flicks the power does not.
"""

import json
from typing import TYPE_CHECKING

import machine

from boards import flash
from system import nvs, text
from system.errors import Failure

if TYPE_CHECKING:
    from system.shapes import JsonIn

SAFE_AFTER_FAILURES = 3
FORMAT = 1  # After a rollback, the old firmware reads what the new one wrote.
_MAX_REASON_BYTES = 200


class Attempt:
    """This boot. `reason` says why the last one ended, if it failed."""

    def __init__(self) -> None:
        record = _recall()
        self.failures: int = record.get("unproven", 0)
        self.is_requested: bool = record.get("safe_mode", False)
        self.is_restoring: bool = record.get("to_restore", False)  # Safe mode, for a restore.
        self.is_safe = self.is_requested or self.failures >= SAFE_AFTER_FAILURES
        self.is_on_trial = False  # While it is, an update may be undone: convert no stored data.
        self.reason: str = record.get("reason", "")
        if machine.reset_cause() == machine.WDT_RESET:
            self.reason = "It hung, and the watchdog restarted it."
        elif self.failures and not self.reason:
            self.reason = "It crashed."
        _remember(unproven=self.failures + 1)

    def prove(self) -> None:
        """Whatever ends this boot from now on, it was not a failed one."""
        _remember()

    def restart(self, safe_mode: bool = False, to_restore: bool = False) -> None:
        _remember(safe_mode=safe_mode, to_restore=to_restore)
        machine.reset()

    def order_factory_reset(self, with_card: bool) -> None:
        """Leaves the mark by which the next boot erases the device. Restart after it."""
        if self.is_on_trial:  # A restart would go back to firmware that may not know the mark.
            raise Failure("busy", "An update is being tried.", "Try again in a minute.")
        nvs.write(flash.RESET_ORDER, flash.WITH_CARD if with_card else flash.FLASH_ONLY)

    def fail(self, reason: str) -> None:
        _remember(unproven=self.failures + 1, reason=text.one_line(reason, _MAX_REASON_BYTES))
        machine.reset()


def _recall() -> JsonIn:
    if machine.reset_cause() not in (machine.HARD_RESET, machine.WDT_RESET):
        return {}  # The power, or a computer on USB, restarted it.
    try:
        return dict(json.loads(machine.RTC().memory()))
    except (ValueError, TypeError):  # Empty, or used for something else at the REPL.
        return {}


def _remember(**record: object) -> None:
    machine.RTC().memory(json.dumps(record | {"version": FORMAT}).encode())
