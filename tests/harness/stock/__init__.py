"""Stock MicroPython of the device's version, from conda-forge. It runs the source unfrozen."""

import re
from pathlib import Path

from tabclaw.paths import TREE
from tabclaw.tab5.sdks import MICROPYTHON_TAG
from tests.harness import conda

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
    interpreter = conda.installed("micropython", VERSION)
    return [
        *("prlimit", f"--nofile={OPEN_FILES}"),
        *(interpreter, "-X", f"heapsize={HEAP}", Path(__file__).with_name("start.py")),
        *("--source", TREE, "--generated", built.interpreter.parent / "generated"),
    ]
