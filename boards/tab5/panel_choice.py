"""The owner's choice of panel, for a Tab5 whose own is not detected rightly."""

import os

from system import files, log
from system.stored import SYSTEM

PANELS = ("ili9881c", "st7123", "st7121")

_PATH = SYSTEM + "/panel.json"
_ON_TRIAL = SYSTEM + "/panel-trial.json"
_FORMAT = 1


def store(panel: str | None) -> None:
    """None goes back to detection."""
    files.save_record(_PATH, _FORMAT, {"panel": panel})


def begin_trial() -> str | None:
    """A wrong choice can hang the start, so it is set aside until `end_trial` shows otherwise."""
    if files.exists(_ON_TRIAL):
        log.warning("The chosen panel did not start last time, so it is detected again.")
        os.remove(_ON_TRIAL)
    panel = (files.load_or_set_aside(_PATH, _FORMAT) or {}).get("panel")
    if panel not in PANELS:
        return None
    os.rename(_PATH, _ON_TRIAL)
    return str(panel)


def end_trial() -> None:
    os.rename(_ON_TRIAL, _PATH)
