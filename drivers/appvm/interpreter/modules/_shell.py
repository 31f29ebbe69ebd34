"""Sets a script up as a shell would: with arguments, standard input, and dicts in order."""

import builtins

import _files
import _host
import _open
import _sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Input(_open.Reader):
    def isatty(self) -> bool:
        return not self._size


def begin(command: dict[str, Any], finish: Any) -> Any:
    _host.keep_order(True)
    _files.is_script = True
    for path, text in command["files"].items():
        _files.given[_files.inner(path)] = text.encode()
    _files.given[_files.STDIN] = command["stdin"].encode()
    stdin = _Input(_files.STDIN, True, False)
    _sys.argv.extend(command["argv"])

    def read_line(prompt: str = "") -> str:
        print(prompt, end="")
        if not (line := stdin.readline()):
            raise EOFError("there is no more in stdin")
        return str(line.rstrip("\n"))

    def end(names: dict[str, Any]) -> None:
        for file in list(_open.unclosed):
            file.close()
        if command["calls_run"]:
            finish(names)

    _sys.stdin = stdin  # type: ignore[attr-defined]
    builtins.input, builtins.exit = read_line, _sys.exit  # type: ignore[assignment]
    return end
