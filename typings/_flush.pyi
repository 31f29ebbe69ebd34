"""LVGL's way to the Tab5's panel (drivers/flush)."""

def attach() -> None:
    """Gives LVGL's default display, of 720 by 1280, a whole frame to draw on, and its flush."""
