"""A compressor for what the built-in `deflate` inflates (drivers/deflate)."""

def compress(data: bytes) -> bytes:
    """A raw DEFLATE stream, with a window of 32 KB."""
