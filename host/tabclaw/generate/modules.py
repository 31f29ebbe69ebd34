"""Copies the firmware's modules for freezing, without what only people and mypy read.

That is each statement for mypy, and the name of each private constant. They would take flash, heap,
and time at each import. Every other line keeps its number.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from tabclaw.paths import FOLDERS, TREE

_PACKAGES = ["boards/tab5" if name == "boards" else name for name in FOLDERS]
_NOT_MODULES = ("manifest.py", "shims/", "entry/")
_PRIVATE_CONSTANT = re.compile(r"_[A-Z][A-Z0-9_]*")
_FOLDED = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.LShift, ast.BitOr)
_ANNOTATIONS = ("annotation", "returns")  # MicroPython never evaluates them.


def write(folder: Path) -> None:
    copies = {folder / source.relative_to(TREE): source for source in _sources()}
    for name in FOLDERS:
        for outdated in set((folder / name).rglob("*.py")) - copies.keys():
            outdated.unlink()
    for copy, source in copies.items():
        text = with_constants_folded(without_types(source.read_text()))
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


def with_constants_folded(source: str) -> str:
    """Marks each with `const`, so that MicroPython's compiler puts its value where it is used."""
    lines, module = source.split("\n"), ast.parse(source)
    mentions = [node for node in ast.walk(module) if isinstance(node, ast.Name)]
    kinds: dict[str, type] = {}

    def can_fold(target: ast.expr, value: ast.expr) -> bool:
        if not isinstance(target, ast.Name) or not _PRIVATE_CONSTANT.fullmatch(target.id):
            return False
        others = [each for each in mentions if each.id == target.id and each is not target]
        is_only_read = all(isinstance(each.ctx, ast.Load) for each in others)
        is_first = all(each.lineno > target.lineno for each in others)
        return is_only_read and is_first and _kind(value, kinds) is not None

    for statement in module.body:
        match statement:
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
                pairs = list(zip(targets, values, strict=False))
            case ast.Assign(targets=[target], value=value):
                pairs = [(target, value)]
            case _:
                continue
        if all(can_fold(*pair) for pair in pairs):
            kinds |= {ast.unparse(name): _kind(value, kinds) or object for name, value in pairs}
            marked = [f"{ast.unparse(name)} = const({ast.unparse(value)})" for name, value in pairs]
            _replace(lines, statement, "; ".join(marked))
    return "\n".join(lines)


def _kind(value: ast.expr, known: dict[str, type]) -> type | None:
    """The type of an expression that the compiler can work out."""
    match value:
        case ast.Constant(value=int() | str() | bytes() as constant):
            return type(constant)
        case ast.Name(id=name):
            return known.get(name)
        case ast.Tuple(elts=items) if all(_kind(each, known) for each in items):
            return tuple
        case ast.UnaryOp(op=ast.USub(), operand=operand) if _kind(operand, known) is int:
            return int
        case ast.BinOp(left=left, op=op, right=right) if isinstance(op, _FOLDED):
            return int if _kind(left, known) is _kind(right, known) is int else None
    return None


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
