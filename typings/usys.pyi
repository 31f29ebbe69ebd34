"""The built-in `sys`, by the name that reaches it past a module that extends it."""

from sys import *  # noqa: F403

def print_exception(error: BaseException, /) -> None: ...
