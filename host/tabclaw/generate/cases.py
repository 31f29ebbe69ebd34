"""Writes the module `case_folds`: each letter that has another case, from Python's Unicode data."""

import sys
from pathlib import Path

_BUCKETS = 128  # So that a look-up scans about a dozen letters.
_DOTTED_I = "İ"  # Unicode folds it to two characters, which nobody types for "istanbul".


def write(folder: Path) -> None:
    buckets = [""] * _BUCKETS
    for code in range(0x80, sys.maxunicode + 1):
        letter = chr(code)
        folded = "i" if letter == _DOTTED_I else letter.casefold()
        if folded != letter:
            buckets[code % _BUCKETS] += f" {letter}{folded}"
    # A tuple of bytes stays in flash, where a dict would be built on the heap.
    table = tuple(f"{bucket} ".encode() for bucket in buckets)
    (folder / "case_folds.py").write_text(f"FOLDS = {table!r}\n")
