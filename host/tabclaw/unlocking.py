"""Gives a locked device its PIN: from $TABCLAW_PIN, or else asked for at the terminal."""

import getpass
import os
import sys

from tabclaw.errors import UserError
from tabclaw.link import DeviceError, Link

_accepted: dict[str, str] = {}  # By port, so that a command that restarts the device asks once.


def unlock_or_close(link: Link) -> None:
    try:
        if link.is_locked:
            _unlock(link)
    except BaseException:
        link.close()
        raise


def _unlock(link: Link) -> None:
    """A PIN that nobody typed is tried once, as wrong ones bring delays."""
    if pin := _accepted.get(link.port) or os.environ.get("TABCLAW_PIN"):
        link.unlock(pin)
        return
    if not sys.stdin.isatty():
        raise UserError("The device is locked. Put its PIN in $TABCLAW_PIN, or use a terminal.")
    question = "The device is locked. PIN (hidden): "
    while pin := getpass.getpass(question):
        try:
            link.unlock(pin)
        except DeviceError as error:
            if error.code not in ("wrong_pin", "bad_request"):
                raise
            question = f"{error} PIN (hidden): "
        else:
            _accepted[link.port] = pin
            return
    raise UserError("No PIN was given. If it is forgotten, tabclaw factory-reset erases it all.")
