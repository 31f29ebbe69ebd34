"""Copies the firmware's modules for freezing, without the statements that only mypy reads.

They would take flash, and time at each import. Every other line keeps its number.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

from tabclaw.paths import FOLDERS, TREE

_PACKAGES = ["boards/tab5" if name == "boards" else name for name in FOLDERS]
_NOT_MODULES = ("manifest.py", "shims/", "entry/")
_ANNOTATIONS = ("annotation", "returns")  # MicroPython never evaluates them.


def write(folder: Path) -> None:
    copies = {folder / source.relative_to(TREE): source for source in _sources()}
    for name in FOLDERS:
        for outdated in set((folder / name).rglob("*.py")) - copies.keys():
            outdated.unlink()
    for copy, source in copies.items():
        text = without_types(source.read_text())
        if not copy.exists() or copy.read_text() != text:  # The build goes by file dates.
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text)


def without_types(source: str) -> str:
    lines, statements = source.split("\n"), ast.parse(source).body
    running = [each for each in statements if not _is_for_mypy(each)]
    used = {name for each in running for name in _names_evaluated(each)}
    for statement in statements:
        if _is_for_mypy(statement):
            _replace(lines, statement, "")
        elif isinstance(statement, ast.ImportFrom) and statement.module == "typing":
            statement.names = [each for each in statement.names if each.name in used]
            _replace(lines, statement, ast.unparse(statement) if statement.names else "")
    return "\n".join(lines)


def _sources() -> Iterator[Path]:
    yield from (TREE / "boards").glob("*.py")
    for name in _PACKAGES:
        package = TREE / name
        marked = [f"{mark.parent.relative_to(package)}/" for mark in package.rglob("not_frozen")]
        for path in package.rglob("*.py"):
            if not str(path.relative_to(package)).startswith((*_NOT_MODULES, *marked)):
                yield path


def _is_for_mypy(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(test=ast.Name(id="TYPE_CHECKING"), orelse=[]):
            return True
    return False


def _names_evaluated(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name):
        yield node.id
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in _ANNOTATIONS:
                yield from _names_evaluated(child)


def _replace(lines: list[str], statement: ast.stmt, text: str) -> None:
    first, last = statement.lineno, statement.end_lineno or statement.lineno
    lines[first - 1 : last] = [text] + [""] * (last - first)
