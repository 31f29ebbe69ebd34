"""LVGL's way to the Tab5's panel (drivers/flush)."""

def attach(quarter_turns: int, /) -> None:
    """Gives LVGL's default display its size, a whole frame to draw on, and its flush."""
