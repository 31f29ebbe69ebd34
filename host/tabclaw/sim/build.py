"""Builds the simulator's interpreter with the firmware frozen in, unless it is up to date."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from tqdm import tqdm

from tabclaw.errors import UserError
from tabclaw.generate import (
    cases,
    charsets,
    examples,
    fonts,
    modules,
    pinyin,
    roots,
    wake_word,
    web,
    zones,
)
from tabclaw.paths import CACHE, FOLDERS, TREE
from tabclaw.progress import exclusively, say
from tabclaw.sim import sources

# Each writes sources.
GENERATORS = (cases, charsets, examples, modules, pinyin, roots, wake_word, web, zones)
PREREQUISITES = {"gcc": "build-essential", "make": "build-essential", "xz": "xz-utils"}
LOG_TAIL_LINES = 30
FLAGS_32_BIT = (
    "-m32 -msse2 -mfpmath=sse"  # The x87 would compute floats in more bits than the device does.
    " -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64"
    " -fno-pie -no-pie"  # The app VMs' object makes i386's PIE thunks local.
)
PROBE = "#include <errno.h>\nint main(void) { return 0; }\n"  # It needs the kernel's headers too.


@dataclass(frozen=True)
class Build:
    interpreter: Path
    counting: Path  # The same interpreter, compiled to count its work for --device-speed.
    font_driver: Path  # drivers/font, as a library for the display process.
    fonts: Path


def build() -> Build:
    folder = CACHE / "builds" / hashlib.sha256(bytes(TREE)).hexdigest()[:12]
    interpreter, counting = folder / "interpreter", folder / "counting"
    font_driver = folder / "font_driver.so"
    stamp = folder / "fingerprint"
    with exclusively(folder / "build.lock"):
        _check_prerequisites()
        flags = target_flags()
        fingerprint = _fingerprint(flags)
        if not stamp.exists() or stamp.read_text() != fingerprint:
            _compile(folder, flags)
            # Renamed into place, so that a simulator that is running keeps its own copy.
            (folder / "objects/firmware").replace(interpreter)
            (folder / "objects/counted/firmware").replace(counting)
            (folder / "objects/font_driver.so").replace(font_driver)
            stamp.write_text(fingerprint)
    return Build(interpreter, counting, font_driver, fonts.build())


def target_flags() -> str:
    """The flags for the device's word size, or none if this computer cannot build and run that."""
    CACHE.mkdir(parents=True, exist_ok=True)  # /tmp may forbid running programs.
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        probe = Path(scratch, "probe")
        command = ["gcc", *FLAGS_32_BIT.split(), "-xc", "-", "-o", str(probe)]
        try:
            subprocess.run(command, input=PROBE.encode(), capture_output=True, check=True)
            subprocess.run([probe], capture_output=True, check=True)
        except (subprocess.CalledProcessError, OSError):
            return ""
    return FLAGS_32_BIT


def _fingerprint(flags: str) -> str:
    inputs = (
        flags,
        sources.VERSION,
        os.environ.get("MICROPYTHON_DIR"),
        version("certifi"),
        version("microdot"),
        version("tzdata"),
    )
    digest = hashlib.sha256(repr(inputs).encode())
    for root in (*(TREE / name for name in FOLDERS), Path(zones.__file__).parent):
        for path in sorted(root.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(bytes(path) + b"\0" + path.read_bytes())
    return digest.hexdigest()


def _check_prerequisites() -> None:
    if sys.platform != "linux":
        raise UserError("The simulator needs Linux. Use WSL 2 on Windows, or a VM on macOS.")
    missing = [program for program in PREREQUISITES if not shutil.which(program)]
    if missing:
        packages = " ".join(sorted({PREREQUISITES[program] for program in missing}))
        raise UserError(
            f"Building the simulator needs {', '.join(missing)}. "
            f"On Debian or Ubuntu: sudo apt install {packages}"
        )


def _compile(folder: Path, flags: str) -> None:
    micropython = sources.micropython()
    target_file, settings = folder / "target.mk", f"TARGET_FLAGS := {flags}\n"
    is_same_target = target_file.exists() and target_file.read_text() == settings
    if not is_same_target or (folder / "micropython").resolve() != micropython.resolve():
        shutil.rmtree(folder / "objects", ignore_errors=True)
        target_file.write_text(settings)
    for name, target in (("micropython", micropython), ("tree", TREE)):
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(target)

    (folder / "generated").mkdir(exist_ok=True)
    for generator in GENERATORS:
        generator.write(folder / "generated")
    # The build insists on a micropython-lib, of which we freeze nothing.
    (folder / "no-lib").mkdir(exist_ok=True)
    (folder / "no-lib/README.md").touch()
    # The build goes by file dates, so it would miss a module that was deleted or moved.
    (folder / "objects/frozen_content.c").unlink(missing_ok=True)

    with exclusively(CACHE / "sources.lock"):
        _make("Building MicroPython's compiler", micropython / "mpy-cross", "CWARN=-w")
    port = ("-f", "tree/boards/sim/port/Makefile", "MPY_LIB_DIR=no-lib")
    _make(f"Building the {'32-bit' if flags else 'native'} simulator", folder, *port)
    _make("Building its twin for --device-speed", folder, *port, "COUNTED=1")
    _make("Building its fonts' driver", folder, *port, "objects/font_driver.so")


def _make(label: str, folder: Path, *arguments: str) -> None:
    command = ["make", f"-j{os.cpu_count()}", *arguments]
    # Flags of the `make` that started us are not meant for this one.
    environment = {name: value for name, value in os.environ.items() if "MAKE" not in name}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    plan = subprocess.run(
        [*command, "--dry-run"], cwd=folder, env=environment, capture_output=True, text=True
    )
    files = plan.stdout.count('echo "CC ')
    if files:
        say(label)
    lines = []
    with (
        tqdm(total=files, unit="file", leave=False, disable=None) as bar,  # Only on a terminal.
        subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as make,
    ):
        for line in make.stdout or ():
            if "CC " in line:
                bar.update()
            elif not line.startswith("MPY "):
                lines.append(line)
    if make.returncode:
        raise UserError(f"{label} failed:\n{''.join(lines[-LOG_TAIL_LINES:])}")


if __name__ == "__main__":
    try:
        build()
    except UserError as error:
        say(str(error))
        sys.exit(1)
