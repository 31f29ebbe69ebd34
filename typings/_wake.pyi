"""The wake word's detector (drivers/wake). Scores are in thousandths."""

def start() -> None:
    """Also makes one that is running forget what it has heard."""

def stop() -> None: ...
def feed(pcm: bytes | bytearray, /) -> int:
    """Takes 16 kHz mono, and gives the highest score in it."""

def cutoff() -> int:
    """Above this score, the word was said."""
