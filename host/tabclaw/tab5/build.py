"""Builds the Tab5's firmware with the owner's SDKs. `make firmware` runs this."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tabclaw.errors import UserError
from tabclaw.generate import fonts
from tabclaw.paths import TREE
from tabclaw.progress import say
from tabclaw.sim.build import GENERATORS
from tabclaw.tab5 import image, layout, sdks

BOARD_FOLDER = TREE / "boards/tab5"
_MANIFEST = "main/idf_component.yml"
_MAKE_FLAGS = ("MAKEFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "MFLAGS")
_OUTPUTS = {
    image.BOOTLOADER: "bootloader",
    image.TABLE: "partition_table",
    image.OTA_DATA: ".",
    image.APP: ".",
}


def build(board: str, folder: Path) -> None:
    """Leaves the firmware in `folder`, and what it was made from in `folder`-work."""
    variables = sdks.locate() | {"TABCLAW_DIR": str(TREE)}
    layout.read()
    work = folder.resolve().with_name(folder.name + "-work")
    project, objects = work / "project", work / "objects"
    shutil.rmtree(folder, ignore_errors=True)  # A failed build must leave nothing old to flash.
    _prepare(project, work / "generated")

    def idf(action: str) -> None:
        # Flags of the `make` that started us are not meant for the one that builds mpy-cross.
        inherited = {name: value for name, value in os.environ.items() if name not in _MAKE_FLAGS}
        command = ["idf.py", "-C", str(project), "-B", str(objects), f"-DMICROPY_BOARD={board}"]
        if subprocess.run([*command, action], env=inherited | variables).returncode:
            raise UserError(f"idf.py {action} failed. Its messages are above.")

    (objects / "sdkconfig").unlink(missing_ok=True)  # Or it would outrank our settings.
    idf("reconfigure")
    check_settings(objects / "sdkconfig", board)
    if loose := _components(project / "dependencies.lock") - _components(project / _MANIFEST):
        say(f"Warning: boards/tab5/{_MANIFEST} has no pin for: {', '.join(sorted(loose))}")
    idf("build")

    draft = work / "firmware"
    draft.mkdir(exist_ok=True)
    for name, source in _OUTPUTS.items():
        shutil.copyfile(objects / source / name, draft / name)
    image.write_manifest(draft)
    draft.rename(folder)
    size = (folder / image.APP).stat().st_size
    say(f"Built {folder / image.APP}: {size:,} bytes, {size / layout.SLOT_BYTES:.0%} of its slot")


def check_settings(sdkconfig: Path, board: str) -> None:
    taken = _settings(sdkconfig)
    wanted = _settings(BOARD_FOLDER / "sdkconfig.board")
    wanted |= _settings(BOARD_FOLDER / f"sdkconfig.{board}")
    ignored = [f"{name}={value}" for name, value in wanted.items() if taken.get(name, "n") != value]
    if ignored:
        problem = "ESP-IDF did not take these settings, so the firmware may not work:"
        raise UserError("\n    ".join([problem, *ignored]))


def _settings(file: Path) -> dict[str, str]:
    return dict(re.findall(r"^(CONFIG_\w+)=(.*)$", file.read_text(), re.MULTILINE))


def _components(file: Path) -> set[str]:
    return set(re.findall(r"^  ([\w-]+/[\w-]+):", file.read_text(), re.MULTILINE))


def _prepare(project: Path, generated: Path) -> None:
    shutil.copytree(BOARD_FOLDER / "main", project / "main", dirs_exist_ok=True)
    for name in ("CMakeLists.txt", "partitions.csv"):
        shutil.copy2(BOARD_FOLDER / name, project)
    (generated / "font_files").mkdir(parents=True, exist_ok=True)
    for generator in GENERATORS:
        generator.write(generated)
    (generated / "font_files/__init__.py").touch()
    for font in fonts.build().glob("*.font"):
        (generated / f"font_files/{font.stem}.py").write_text(f"PACKED = {font.read_bytes()!r}\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="make firmware BOARD=")
    parser.add_argument("board", choices=image.BOARDS)
    board = parser.parse_args().board
    try:
        build(board, Path("build", board))
    except UserError as error:
        say(str(error))
        sys.exit(1)
