"""The UART on the M5-Bus. UART0 carries the boot ROM's messages, and UART1 is RS485."""

from typing import TYPE_CHECKING

import machine

from drivers.buses.uart_port import MAX_BYTES, UartPort

if TYPE_CHECKING:
    from boards.tab5.mainboard import Mainboard

_PARITIES = (None, 0, 1)
_BUFFER_BYTES = 2 * MAX_BYTES + 256  # ESP-IDF takes half of it at once, less its own headers.


def _open_uart(baud: int, data_bits: int, parity: int, stop_bits: int) -> machine.UART:
    framing = {"bits": data_bits, "parity": _PARITIES[parity], "stop": stop_bits}
    return machine.UART(2, baud, tx=6, rx=7, txbuf=_BUFFER_BYTES, rxbuf=MAX_BYTES, **framing)


def create(board: Mainboard) -> UartPort:
    return UartPort(_open_uart)
