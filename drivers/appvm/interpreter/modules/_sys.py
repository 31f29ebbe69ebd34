"""`sys`, as a run sees it. _start.py puts it in the place of MicroPython's."""

import _host
from usys import byteorder as byteorder
from usys import exit as exit
from usys import implementation as implementation
from usys import path as path
from usys import print_exception as print_exception
from usys import version as version
from usys import version_info as version_info

argv: list[str] = []
modules = _host.modules()
maxsize = 0x7FFFFFFF
platform = "tabclaw"
_print = print


class _Output:
    def write(self, text: str) -> int:
        _print(text, end="")
        return len(text)

    def flush(self) -> None:
        pass

    def isatty(self) -> bool:
        return False


stdout = stderr = _Output()
