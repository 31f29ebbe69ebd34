"""LVGL's way to the Tab5's panel (drivers/display/flush.c)."""

def attach() -> None:
    """Gives LVGL's default display, of 720 by 1280, a whole frame to draw on, and its flush."""
