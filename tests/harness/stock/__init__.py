"""Stock MicroPython of the device's version, from conda-forge. It runs the source unfrozen."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from tabclaw.models.server import INSTALLER
from tabclaw.paths import CACHE, TREE
from tabclaw.progress import exclusively
from tabclaw.tab5.sdks import MICROPYTHON_TAG

VERSION = MICROPYTHON_TAG.removeprefix("v")
HEAP = "16M"  # Twice the simulator's, as its words are.
OPEN_FILES = 14  # Three standard streams, the flash's image, and the device's ten sockets.
OUR_C_MODULES = {
    name
    for folder in ("drivers", "boards/sim/port")
    for source in (TREE / folder).rglob("*.c")
    for name in re.findall(r"MP_REGISTER_MODULE\(MP_QSTR_(\w+)", source.read_text())
}


def command(built):
    """It takes the same options as the simulator's interpreter."""
    return [
        *("prlimit", f"--nofile={OPEN_FILES}"),
        *(_installed(), "-X", f"heapsize={HEAP}", Path(__file__).with_name("start.py")),
        *("--source", TREE, "--generated", built.interpreter.parent / "generated"),
    ]


def _installed():
    prefix = CACHE / f"stock-micropython-{VERSION}"
    with exclusively(CACHE / "stock.lock"):
        if not (prefix / ".finished").exists():
            shutil.rmtree(prefix, ignore_errors=True)
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                install = [*INSTALLER, f"micropython =={VERSION}", prefix, scratch]
                subprocess.run(install, check=True)
            (prefix / ".finished").touch()
    return prefix / "bin/micropython"
