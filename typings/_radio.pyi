"""The link to the Wi-Fi chip."""

def link_up() -> None:
    """Blocks its own thread alone, for up to 25 s. Raises OSError if the chip does not answer."""
