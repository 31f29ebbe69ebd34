"""Log lines. They share the serial line with JSON messages, so none starts with a brace."""

import io
import sys

is_withheld = False  # While the USB link is locked, a line gives only its level.


def info(message: str) -> None:
    _write("info", message)


def warning(message: str) -> None:
    _write("warning", message)


def exception(message: str, error: BaseException) -> None:
    trace = io.StringIO()
    sys.print_exception(error, trace)  # type: ignore[attr-defined]
    _write("error", message + "\n" + trace.getvalue().rstrip())


def _write(level: str, message: str) -> None:
    if is_withheld:
        message = "Withheld while the USB link is locked."
    sys.stdout.write("".join(f"[{level}] {line}\n" for line in message.split("\n")))
