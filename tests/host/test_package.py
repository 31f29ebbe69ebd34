"""What a stranger installs."""

import re
import tomllib
import zipfile

from hatchling.builders.wheel import WheelBuilder

from tabclaw.paths import FOLDERS, TREE

PROJECT = tomllib.loads((TREE / "pyproject.toml").read_text())["project"]


def files_in(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in paths if path.is_file()}


def test_the_wheel_holds_the_command_and_all_that_it_builds_from(tmp_path):
    (wheel,) = WheelBuilder(str(TREE)).build(directory=str(tmp_path), versions=["standard"])
    needed = {f"tabclaw/{name}" for name in files_in(TREE / "host/tabclaw")}
    for folder in FOLDERS:
        needed |= {f"tabclaw/tree/{folder}/{name}" for name in files_in(TREE / folder)}
    needed |= {f"claw-stubs/{name}" for name in files_in(TREE / "typings/claw")}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == needed


def test_the_lock_holds_every_pin():
    def normal(pins):
        return {re.sub("[-_]", "-", pin.lower()) for pin in pins}

    pins = normal(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"])
    locked = normal((TREE / "constraints.txt").read_text().splitlines())
    assert pins <= locked, "constraints.txt is stale: run make lock"


def test_every_dependency_is_credited():
    credits = (TREE / "docs/credits.md").read_text().lower()
    assert [pin for pin in PROJECT["dependencies"] if pin.split("==")[0] not in credits] == []
