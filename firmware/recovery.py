"""The first code to run, and the last to fail. It imports as little as it can."""

import _watchdog
import machine
import micropython

from firmware.attempt import Attempt
from system import log, pin

WATCHDOG_MS = 30_000
GIVE_UP_AFTER_FAILURES = 5

_has_run = False


def start_if_locked(board_module: str) -> None:
    """For _boot.py, where Ctrl-C is off. main.py begins with it on, which would pass the lock.

    A soft reset comes only from the REPL, for which the PIN was given.
    """
    if pin.is_set() and machine.reset_cause() != machine.SOFT_RESET:
        start(board_module)


def start(board_module: str) -> None:
    """Runs the firmware on the board that the module's `create()` gives.

    Returns only to leave the serial line to the REPL and mpremote.
    """
    global _has_run
    if _has_run:
        return
    _has_run = True
    if machine.reset_cause() == machine.SOFT_RESET:
        machine.reset()  # LVGL does not survive a soft reset.
    try:
        _run(board_module)
    except BaseException as error:
        if pin.is_set() and not isinstance(error, KeyboardInterrupt):
            machine.reset()  # No fault may end at the REPL.
        raise


def _run(board_module: str) -> None:
    attempt = Attempt()
    log.is_withheld = pin.is_set()
    if attempt.reason:
        log.warning("The last boot failed. " + attempt.reason)
    try:
        if attempt.failures < GIVE_UP_AFTER_FAILURES:
            _watchdog.start(WATCHDOG_MS)
            from firmware import boot

            boot.start(__import__(board_module, None, None, ("create",)).create(), attempt)
        log.is_withheld = False
        log.warning(
            "Safe mode failed too. Ctrl-D tries again; tabclaw flash restores the firmware."
        )
        if pin.is_set():
            from firmware import last_resort

            last_resort.serve(attempt)
    except KeyboardInterrupt:
        micropython.kbd_intr(-1)  # A second one must not fail _boot.py.
        log.info("Stopped for the REPL. Ctrl-D starts tabclaw again.")
    except Exception as error:
        log.exception("the firmware stopped", error)
        attempt.fail(f"It hit a fault ({type(error).__name__}: {error}).")
    finally:
        _watchdog.stop()
        attempt.prove()
