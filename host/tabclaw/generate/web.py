"""Writes what the LAN server needs: the installed Microdot, and the Web UI's files."""

import gzip
import hashlib
from importlib.resources import files
from pathlib import Path

from tabclaw.generate import marked
from tabclaw.paths import TREE

MICRODOT_MODULES = ("__init__.py", "microdot.py")
STATIC = ("channels/web/static/*", "firmware/features/*/static/*")
TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


def write(folder: Path) -> None:
    (folder / "microdot").mkdir(exist_ok=True)
    for name in MICRODOT_MODULES:
        (folder / "microdot" / name).write_bytes(files("microdot").joinpath(name).read_bytes())
    paths = sorted(path for pattern in STATIC for path in TREE.glob(pattern))
    served = {path.name: path.read_bytes() for path in paths if path.suffix in TYPES}
    entries = []
    for name, data in (served | {"marked.js": marked.module()}).items():
        etag = f'"{hashlib.sha256(data).hexdigest()[:16]}"'
        entries.append((name, TYPES[Path(name).suffix], etag, gzip.compress(data, mtime=0)))
    # A constant tuple stays in flash, and is sent from there.
    (folder / "web_files.py").write_text(f"FILES = {tuple(entries)!r}\n")
