"""Finds the owner's SDKs, and says which are missing or of the wrong version."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from tabclaw.errors import UserError

IDF_TAG = "v5.5.4"
IDF_VERSIONS = (5, 5, 3), (5, 6, 0)  # espressif/usb 1.5.0 needs 5.5.3.
MICROPYTHON_TAG = "v1.29.0"
MICROPYTHON_SUBMODULES = ("lib/micropython-lib", "lib/berkeley-db-1.xx")
LVGL_COMMIT = "d2d26467fa4cb9e99e569d899709043d086f7a6f"
LVGL_SUBMODULES = ("lib/lvgl", "lib/pycparser")
PROGRAMS = {"gcc": "build-essential", "make": "build-essential", "git": "git", "npm": "npm"}

_GET_IDF = f"""\
git clone --branch {IDF_TAG} --recursive https://github.com/espressif/esp-idf ~/esp/esp-idf
~/esp/esp-idf/install.sh esp32p4
. ~/esp/esp-idf/export.sh"""
_GET_MICROPYTHON = f"""\
git clone --branch {MICROPYTHON_TAG} https://github.com/micropython/micropython ~/esp/micropython
git -C ~/esp/micropython submodule update --init {" ".join(MICROPYTHON_SUBMODULES)}"""
_GET_LVGL = f"""\
git clone https://github.com/lvgl-micropython/lvgl_micropython ~/esp/lvgl_micropython
git -C ~/esp/lvgl_micropython checkout {LVGL_COMMIT}
git -C ~/esp/lvgl_micropython submodule update --init {" ".join(LVGL_SUBMODULES)}"""


def locate() -> dict[str, str]:
    """The variables that tell CMake where the sources are. Raises one UserError for all faults."""
    micropython = _folder("TAB5_MICROPYTHON_DIR", "~/esp/micropython")
    lvgl = _folder("LVGL_MICROPYTHON_DIR", "~/esp/lvgl_micropython")
    found = (_check_programs(), _check_idf(), _check_micropython(micropython), _check_lvgl(lvgl))
    if problems := [problem for problem in found if problem]:
        raise UserError("\n\n".join(["The Tab5's firmware cannot be built yet.", *problems]))
    return {"TAB5_MICROPYTHON_DIR": str(micropython), "LVGL_MICROPYTHON_DIR": str(lvgl)}


def _check_programs() -> str | None:
    missing = [program for program in PROGRAMS if not shutil.which(program)]
    packages = " ".join(sorted({PROGRAMS[program] for program in missing}))
    remedy = f"sudo apt install {packages}"
    return _advice(f"Not found: {', '.join(missing)}. On Debian:", remedy) if missing else None


def _check_idf() -> str | None:
    if not os.environ.get("IDF_PATH") or not shutil.which("idf.py"):
        return _advice("ESP-IDF is not active. If it is installed, run the last line:", _GET_IDF)
    version = _version(Path(os.environ["IDF_PATH"], "tools/cmake/version.cmake"), "IDF_VERSION")
    if not IDF_VERSIONS[0] <= version < IDF_VERSIONS[1]:
        wanted = f"5.5.3 or a later 5.5, and IDF_PATH has {_shown(version)}"
        return _advice(f"ESP-IDF must be {wanted}. To get it:", _GET_IDF)
    return None


def _check_micropython(folder: Path) -> str | None:
    version = _version(folder / "py/mpconfig.h", "MICROPY_VERSION")
    if version[:2] != (1, 29):
        wanted = f"1.29, and {folder} has {_shown(version)}"
        problem = f"MicroPython must be {wanted}. Set TAB5_MICROPYTHON_DIR, or:"
        return _advice(problem, _GET_MICROPYTHON)
    return _check_submodules(folder, MICROPYTHON_SUBMODULES)


def _check_lvgl(folder: Path) -> str | None:
    commit = "none"
    if (folder / ".git").exists() and shutil.which("git"):
        query = ["git", "-C", str(folder), "rev-parse", "HEAD"]
        commit = subprocess.run(query, capture_output=True, text=True).stdout.strip()
    if commit != LVGL_COMMIT:
        wanted = f"at {LVGL_COMMIT[:7]}, and {folder} has {commit[:7] or 'none'}"
        problem = f"lvgl_micropython must be {wanted}. Set LVGL_MICROPYTHON_DIR, or:"
        return _advice(problem, _GET_LVGL)
    if _is_filled(folder / "lib/micropython"):
        problem = "lvgl_micropython's own MicroPython would hide the headers of 1.29. Remove it:"
        return _advice(problem, f"git -C {folder} submodule deinit lib/micropython")
    return _check_submodules(folder, LVGL_SUBMODULES)


def _check_submodules(folder: Path, names: tuple[str, ...]) -> str | None:
    missing = " ".join(name for name in names if not _is_filled(folder / name))
    remedy = f"git -C {folder} submodule update --init {missing}"
    return _advice(f"{folder} lacks submodules:", remedy) if missing else None


def _folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().resolve()


def _is_filled(folder: Path) -> bool:
    return folder.is_dir() and any(folder.iterdir())


def _version(file: Path, prefix: str) -> tuple[int, ...]:
    text = file.read_text(errors="replace") if file.is_file() else ""
    numbers = re.findall(rf"{prefix}_(?:MAJOR|MINOR|MICRO|PATCH) +(\d+)", text)
    return tuple(map(int, numbers[:3]))


def _shown(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version)) or "none"


def _advice(problem: str, commands: str) -> str:
    return "\n    ".join([problem, *commands.splitlines()])
