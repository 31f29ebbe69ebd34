"""How much of its slot the Tab5's image would take. Only `make firmware` gives the real size.

Counted, for RV32: the simulator's frozen modules (the Tab5's, with the simulator's board in place
of `requests`, `aiohttp` and `ssl`), the fonts as the Tab5 stores them, and the app VMs.

The other two parts need the SDKs, so they are constants. docs/internals/testing.md derives them.
"""

import re
import subprocess

from tabclaw.paths import TREE
from tabclaw.tab5 import cross, layout

MAIN_CODE_BYTES = 1_300_000
ESTIMATED_BYTES = 1_400_000
MOST_BYTES = layout.SLOT_BYTES * 85 // 100  # The rest is for later releases.
FROZEN_FLAGS = r"frozen_content\.c\s+PROPERTIES COMPILE_OPTIONS ([^\s)]+)"
# The frozen tables need no threads, only the names of their types.
THREADS = "typedef int mp_thread_mutex_t, mp_thread_recursive_mutex_t;\n"


def flash_bytes(objects):
    table = subprocess.check_output(["riscv64-unknown-elf-size", objects], text=True)
    return sum(map(int, table.splitlines()[1].split()[:2]))  # Text and data.


def frozen_bytes(folder, scratch):
    (scratch / "mpthreadport.h").write_text(THREADS)
    includes = (scratch, "tree/boards/sim/port", "micropython", "objects")
    command = [cross.COMPILER, *cross.FLAGS.split(), "-std=gnu11", "-w", "-DMPZ_DIG_SIZE=16"]
    command += ["-DMICROPY_MODULE_FROZEN_MPY", *(f"-I{each}" for each in includes)]
    command += re.findall(FROZEN_FLAGS, (TREE / "boards/tab5/main/CMakeLists.txt").read_text())
    command += ["-c", "objects/frozen_content.c", "-o", scratch / "frozen.o"]
    subprocess.run(command, cwd=folder, check=True)
    return flash_bytes(scratch / "frozen.o")


def test_the_image_against_its_slot(built, tmp_path, figure):
    subprocess.run(["make", "-s", "cross-vms"], cwd=TREE, check=True)
    sizes = {
        "frozen modules, counted": frozen_bytes(built.interpreter.parent, tmp_path),
        "fonts, counted": sum(font.stat().st_size for font in built.fonts.glob("*.font")),
        "app VMs, counted": flash_bytes(TREE / "build/vms-rv32/vms.o"),
        "MicroPython, LVGL and C drivers, counted once": MAIN_CODE_BYTES,
        "ESP-IDF and its components, ESTIMATED": ESTIMATED_BYTES,
    }
    total = sum(sizes.values())
    figure("Tab5 image, partly estimated", total, "bytes", at_most=MOST_BYTES)
    for name, size in sizes.items():
        figure("  " + name, size, "bytes")
