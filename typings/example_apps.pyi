# Written by host/tabclaw/generate/examples.py.
SIZES: tuple[tuple[str, int], ...]
PACKED: bytes
