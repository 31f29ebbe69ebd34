"""The first code to run, and the last to fail. It imports as little as it can."""

import _watchdog
import machine

from firmware.attempt import Attempt
from system import log

WATCHDOG_MS = 30_000
GIVE_UP_AFTER_FAILURES = 5


def start(board_module: str) -> None:
    """Runs the firmware on the board that the module's `create()` gives.

    Returns only to leave the serial line to the REPL and mpremote.
    """
    if machine.reset_cause() == machine.SOFT_RESET:
        machine.reset()  # LVGL does not survive a soft reset.
    attempt = Attempt()
    if attempt.reason:
        log.warning("The last boot failed. " + attempt.reason)
    try:
        if attempt.failures < GIVE_UP_AFTER_FAILURES:
            _watchdog.start(WATCHDOG_MS)
            from firmware import boot

            boot.start(__import__(board_module, None, None, ("create",)).create(), attempt)
        log.warning(
            "Safe mode failed too. Ctrl-D tries again; tabclaw flash restores the firmware."
        )
    except KeyboardInterrupt:
        log.info("Stopped for the REPL. Ctrl-D starts tabclaw again.")
    except Exception as error:
        log.exception("the firmware stopped", error)
        attempt.fail(f"It hit a fault ({type(error).__name__}: {error}).")
    finally:
        _watchdog.stop()
        attempt.prove()
