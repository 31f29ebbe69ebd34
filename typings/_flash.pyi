"""The layer under LittleFS, which keeps what was read and erases ahead (drivers/flash)."""

def erase_ahead(count: int, /) -> bool:
    """Erases one of the next `count` blocks that LittleFS will take. False if all are blank."""
