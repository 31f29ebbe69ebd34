"""What the Tab5's manifest freezes."""

import ast
import importlib
import re
from pathlib import Path

from tabclaw.generate import modules
from tabclaw.paths import TREE
from tabclaw.sim import sources
from tabclaw.sim.build import GENERATORS

# Built into MicroPython's ESP32 port.
BUILT_IN = """_asyncio _thread array binascii builtins collections cryptolib deflate errno esp32
framebuf gc hashlib heapq io json lvgl machine math micropython network os random re select socket
struct sys time tls vfs"""


def imports(nodes):
    """Those that always run, or run inside a function."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            yield from imports(ast.iter_child_nodes(node))


def test_the_firmware_imports_nothing_that_only_the_simulator_has(built, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(sources.micropython() / "tools")
    manifestfile = importlib.import_module("manifestfile")
    required = []
    monkeypatch.setattr(manifestfile.ManifestFile, "require", lambda _, name: required.append(name))
    for generator in GENERATORS:
        generator.write(tmp_path)
    folders = {"MPY_DIR": sources.micropython(), "GENERATED_DIR": tmp_path, "MPY_LIB_DIR": ""}
    manifest = manifestfile.ManifestFile(
        manifestfile.MODE_FREEZE, {name: str(path) for name, path in folders.items()}
    )
    manifest.execute(str(TREE / "boards/tab5/manifest.py"))
    frozen = {
        re.sub(r"(/__init__)?\.py$", "", file.target_path).replace("/", "."): Path(file.full_path)
        for file in manifest.files()
    }
    assert {"main", "_boot", "boards.tab5.board"} <= frozen.keys()
    assert {"requests", "aiohttp"} <= set(required)

    drivers = {"_" + file.parent.name for file in TREE.glob("drivers/*/micropython.cmake")}
    there = frozen.keys() | drivers | set(BUILT_IN.split())
    missing = {
        (module, name)
        for module, path in frozen.items()
        if (TREE / module.split(".")[0]).is_dir() or path.is_relative_to(TREE)
        for name in imports([ast.parse(path.read_text())])
        if name not in there
    }
    assert missing == set()


def test_what_only_mypy_reads_is_left_out_and_lines_keep_their_numbers():
    source = """from typing import (
    TYPE_CHECKING, Callable, cast,
)
if TYPE_CHECKING:
    import shapes
def first(read: Callable) -> Callable:
    kept: Callable = cast("int", read())
"""
    lines = modules.without_types(source).split("\n")
    assert lines[:5] == ["from typing import cast", "", "", "", ""]
    assert lines[5:] == source.split("\n")[5:]


def test_only_private_constants_that_never_change_are_folded():
    folded = {
        "_A, _B = 1, -2": "_A = const(1); _B = const(-2)",
        "_C = (\n    _A << 4,\n    'x',\n)": "_C = const((_A << 4, 'x'))\n\n\n",
    }
    kept = ["PUBLIC = 1", "_D = PUBLIC", "_E = 0.5", "_F = 'a' * 2", "_G = 1", "_G += 1"]
    kept += ["def early(): return _H", "_H = 1"]
    source = "\n".join([*folded, *kept])
    assert modules.with_constants_folded(source) == "\n".join([*folded.values(), *kept])


def test_a_module_that_was_deleted_is_no_longer_frozen(tmp_path):
    modules.write(tmp_path)
    kept, gone = tmp_path / "system/files.py", tmp_path / "system/gone.py"
    written_at = kept.stat().st_mtime_ns
    gone.touch()
    modules.write(tmp_path)
    assert not gone.exists() and kept.stat().st_mtime_ns == written_at
