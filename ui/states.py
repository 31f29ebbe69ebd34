"""What a page shows while it waits for a part of the device, and when that part refuses."""

import lvgl as lv

from system.errors import Failure
from ui import icons, theme, widgets

_HEADINGS = {
    "no_card": (icons.CARD, "No SD card"),
    "card_removed": (icons.CARD, "No SD card"),
    "card_unformatted": (icons.CARD, "Unreadable card"),
    "card_full": (icons.CARD, "The card is full"),
    "not_found": (icons.FILE, "Not found"),
    "busy": (icons.TIMER, "In use"),
    "unavailable": (icons.ALERT, "Not available"),
    "no_frame": (icons.CAMERA_OFF, "No picture"),
    "cancelled": (icons.CAMERA_OFF, "Turned off"),
    "not_jpeg": (icons.PICTURE, "No preview"),
    "too_large": (icons.PICTURE, "No preview"),
    "not_text": (icons.FILE, "No preview"),
    "bad_format": (icons.SOUND, "No preview"),
}


def waiting(area: lv.obj, text: str) -> lv.obj:
    """Takes the place of what `area` holds. Gives the label, for news of the progress."""
    area.clean()
    middle = widgets.centered(area, flex_grow=1, pad_gap=theme.SPACE_LARGE)
    widgets.spinner(middle)
    return widgets.paragraph(middle, text, "body", theme.MUTED)


def failure(area: lv.obj, error: Failure) -> lv.obj:
    """Takes the place of what `area` holds. Buttons may be added to what it gives."""
    area.clean()
    icon, title = _HEADINGS.get(error.code, (icons.ALERT, "That did not work"))
    return widgets.empty_state(area, icon, title, error.message)


def no_memory() -> Failure:
    """Pictures need a megabyte or two in one piece."""
    return Failure("no_memory", "There is too little free memory just now. Try again.")
