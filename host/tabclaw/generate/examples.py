"""Writes the example apps as one compressed stream, for apps/runtime/examples.py to unpack."""

import zlib
from pathlib import Path

from tabclaw import packing


def write(folder: Path) -> None:
    files = {}
    for path in packing.examples():
        app = packing.read_app(path)
        for inner, data in app.files.items():
            files[f"{app.name}/{inner}" if path.is_dir() else path.name] = data
    sizes = tuple((path, len(data)) for path, data in files.items())
    packed = zlib.compress(b"".join(files.values()), 9, wbits=-15)
    (folder / "example_apps.py").write_text(f"SIZES = {sizes!r}\nPACKED = {packed!r}\n")
