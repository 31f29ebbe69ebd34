"""The virtual hardware's interrupt lines. A pin's line has the pin's number."""

from typing import Callable

import _sim

KEYBOARD, PROVISIONER = 100, 101  # As in host/tabclaw/sim/hardware/interrupts.py.

_handlers: dict[int, Callable[[], object]] = {}


def on(line: int, handler: Callable[[], object]) -> None:
    """`handler` runs between any two bytecodes, so it should only set a flag."""
    _handlers[line] = handler
    _sim.on_interrupt(_dispatch)


def _dispatch(line: int) -> None:
    if line in _handlers:
        _handlers[line]()
