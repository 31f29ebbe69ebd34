"""Stand-ins for the SDKs: enough for the version checks, and an idf.py that only leaves files."""

import hashlib
import struct
import subprocess
import sys

from tabclaw.tab5 import layout, sdks

IDF = """#!{python}
import os, re, shutil, sys
from pathlib import Path

_, _, project, _, objects, board, action = sys.argv
assert Path(project, "main/idf_component.yml").exists() and Path(project, "partitions.csv").exists()
assert Path(os.environ["TAB5_MICROPYTHON_DIR"]).is_dir() and "MAKEFLAGS" not in os.environ
if action == "reconfigure":
    folder = Path(os.environ["TABCLAW_DIR"], "boards/tab5")
    text = "".join((folder / f"sdkconfig.{{name}}").read_text() for name in ("board", board[16:]))
    text = re.sub(r"(CONFIG_\\w+)=n", r"# \\1 is not set", text)
    Path(project, "dependencies.lock").touch()
    Path(objects).mkdir(exist_ok=True)
    Path(objects, "sdkconfig").write_text(text.replace(os.environ.get("UNKNOWN", "?"), "# "))
else:
    shutil.copytree({outputs!r}, objects, dirs_exist_ok=True)
"""


def program(size=4096, revision=0, chip=18):
    header = struct.pack("<B11xHxH6xB8xI", 0xE9, chip, revision, 1, 0xABCD5432)
    content = header.ljust(size - 32, b"\0")
    return content + hashlib.sha256(content).digest()


def compiled_table(**moved):
    entries = [
        struct.pack("<2s2xII16s4x", b"\xaa\x50", moved.get(name, it.offset), it.size, name.encode())
        for name, it in layout.read().items()
    ]
    return b"".join(entries).ljust(0xC00, b"\xff")


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def idf_version(major, minor, patch):
    parts = {"MAJOR": major, "MINOR": minor, "PATCH": patch}
    return "".join(f"set(IDF_VERSION_{name} {number})\n" for name, number in parts.items())


def micropython_version(minor):
    parts = {"MAJOR": 1, "MINOR": minor, "MICRO": 0}
    return "".join(f"#define MICROPY_VERSION_{name} {number}\n" for name, number in parts.items())


def install(home, monkeypatch):
    files = {
        "idf/tools/cmake/version.cmake": idf_version(5, 5, 4),
        "idf/tools/idf.py": IDF.format(python=sys.executable, outputs=str(home / "outputs")),
        "esp/micropython/py/mpconfig.h": micropython_version(29),
        "outputs/bootloader/bootloader.bin": program(),
        "outputs/partition_table/partition-table.bin": compiled_table(),
        "outputs/ota_data_initial.bin": b"\xff" * 8192,
        "outputs/tabclaw.bin": program(),
    }
    files |= {f"esp/micropython/{name}/README": "" for name in sdks.MICROPYTHON_SUBMODULES}
    files |= {f"esp/lvgl_micropython/{name}/README": "" for name in sdks.LVGL_SUBMODULES}
    write(home, files)
    (home / "idf/tools/idf.py").chmod(0o755)
    subprocess.run(["git", "init", "-q", home / "esp/lvgl_micropython"], check=True)
    write(home, {"esp/lvgl_micropython/.git/HEAD": sdks.LVGL_COMMIT})
    monkeypatch.setenv("IDF_PATH", str(home / "idf"))
    monkeypatch.setenv("PATH", str(home / "idf/tools"), prepend=":")
    monkeypatch.setenv("TAB5_MICROPYTHON_DIR", str(home / "esp/micropython"))
    monkeypatch.setenv("LVGL_MICROPYTHON_DIR", str(home / "esp/lvgl_micropython"))
