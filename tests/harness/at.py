"""A terminal on a simulated device's serial port, for AT commands."""

from contextlib import contextmanager

import serial

from tests.harness.device import TIMEOUT_S


class Terminal:
    def __init__(self, port):
        self.port = port
        self.receipts = []

    def __call__(self, command):
        """The text of each +CLAW line, then OK or ERROR:n."""
        self.send(command)
        return self.read()

    def send(self, command):
        self.port.write(f"AT+CLAW={command}\r\n".encode())

    def read(self, until=None):
        """Up to the end of an answer, or to the line that starts with `until`."""
        lines = []
        while raw := self.port.readline():
            line = raw.decode().rstrip("\r\n")
            if line == "OK" or line.startswith("ERROR:"):
                return [*lines, line]
            if line.startswith("+RECEIPT:"):
                self.receipts.append(line.removeprefix("+RECEIPT:"))
            if line.startswith("+CLAW:"):
                lines.append(line.removeprefix("+CLAW:"))
                if until and lines[-1].startswith(until):
                    return lines
        raise TimeoutError(f"The answer stopped after {lines}")


@contextmanager
def terminal(device):
    with device.port_released() as path, serial.Serial(path, timeout=TIMEOUT_S) as port:
        yield Terminal(port)
