"""What comes before a file's first line, and after its last."""

import builtins

import _files
import _host
import _sys
import ujson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_print = print


def begin(entry: str) -> Any:
    """Returns what to call with the file's globals when it has run."""
    _sys.modules["sys"] = _sys
    import claw

    builtins.print = _print_to  # type: ignore[assignment]
    builtins.FileNotFoundError = _files.FileNotFoundError  # type: ignore[misc,assignment]
    builtins.format = lambda *given: __import__("_format").formatted(*given)
    builtins.vars = lambda value: value.__dict__  # type: ignore[assignment]
    builtins.IOError = OSError
    builtins.ModuleNotFoundError = ImportError  # type: ignore[misc,assignment]
    builtins.__doc__ = ""  # The compiler drops docstrings, and scripts give theirs to argparse.
    for name, join in (("_joined", _joined), ("_merged", _merged), ("_tupled", tuple)):
        setattr(builtins, name, join)  # For vm_unpacking.c.
    # As in Python, a module beside the first file comes before a built-in one.
    beside = entry.rpartition("/")[0]
    _sys.path[:0] = [beside, ""] if beside else [""]
    _sys.argv.append(entry)
    finish = claw._finish  # type: ignore[attr-defined]
    if command := _host.read("shell"):
        import _shell

        return _shell.begin(ujson.loads(command), finish)
    return finish


def _joined(parts: list[Any]) -> list[Any]:
    return [item for part in parts for item in part]


def _merged(parts: list[Any]) -> dict[Any, Any]:
    return {key: value for part in parts for key, value in part.items()}


def _print_to(*values: Any, sep: str = " ", end: str = "\n", file: Any = None, **_: Any) -> None:
    if file is None:
        _print(*values, sep=sep, end=end)
    else:
        file.write(sep.join([str(value) for value in values]) + end)
