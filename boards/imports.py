"""Where modules are found, on every board."""

import sys

# MicroPython lets a file stand in for these, so it searches the flash at each import of one.
_BUILT_IN = "array binascii collections errno hashlib heapq io json machine os random re select "
_BUILT_IN += "socket struct time"


def search(roots: list[str]) -> None:
    """Puts `roots` before the flash, so that a stray file there cannot replace a module."""
    sys.path[:] = roots
    for name in _BUILT_IN.split():
        sys.modules[name] = __import__(name)
    sys.path.extend(("", "/flash/lib"))
