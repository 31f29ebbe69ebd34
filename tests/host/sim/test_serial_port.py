"""The pty and the log, with pipes in place of the firmware."""

import os
import threading

import pytest

from tabclaw.sim import log, serial_port
from tests.harness.device import TIMEOUT_S, wait_for


class Relay:
    def __init__(self):
        self.port = serial_port.SerialPort()
        self.watched = 0
        firmware_input, self._to_firmware = os.pipe()
        self._from_firmware, firmware_output = os.pipe()
        self.input = os.fdopen(firmware_input, "rb")
        self.output = os.fdopen(firmware_output, "wb")
        self._thread = threading.Thread(
            target=self.port.relay, args=(self._to_firmware, self._from_firmware, self._watch)
        )
        self._thread.start()

    def _watch(self, data):
        self.watched += len(data)

    def print(self, data):
        total = self.watched + len(data)
        self.output.write(data)
        self.output.flush()
        wait_for(lambda: self.watched == total)

    def client(self):
        return os.fdopen(os.open(self.port.path, os.O_RDWR | os.O_NOCTTY), "r+b", buffering=0)

    def close(self):
        self.output.close()
        self._thread.join(TIMEOUT_S)
        self.input.close()
        os.close(self._to_firmware)
        os.close(self._from_firmware)
        self.port.close()


@pytest.fixture
def relay():
    relay = Relay()
    yield relay
    relay.close()


def read_exactly(client, count):
    data = bytearray()
    while len(data) < count:
        data += client.read(count - len(data))
    return data


def test_every_byte_passes_both_ways_unchanged(relay):
    data = bytes(range(256)) * 4096
    with relay.client() as client:
        sender = threading.Thread(target=client.write, args=(data,))
        sender.start()
        assert relay.input.read(len(data)) == data
        sender.join()
        relay.print(data)  # All of it, before the client reads any.
        assert read_exactly(client, len(data)) == data


def test_output_with_no_client_is_dropped(relay):
    relay.print(b"old" * serial_port.MAX_UNREAD_BYTES)
    with relay.client() as client:
        client.write(b"?")
        assert relay.input.read(1) == b"?"
        relay.print(b"new")
        assert client.read(3) == b"new"


def test_a_client_that_never_reads_does_not_hold_the_firmware(relay):
    with relay.client() as client:
        client.write(b"?")
        relay.input.read(1)
        relay.print(bytes(3 * serial_port.MAX_UNREAD_BYTES))
    assert relay.watched == 3 * serial_port.MAX_UNREAD_BYTES


def test_a_line_from_a_client_that_has_already_left_arrives(relay):
    with relay.client() as client:
        client.write(b"echo\n")
    assert relay.input.readline() == b"echo\n"


def logged(output, piece_bytes=7):
    lines = log.Log()
    lines.hide("sk-0123456789")
    reader = log.SerialLog(lines)
    for start in range(0, len(output), piece_bytes):
        reader.feed(output[start : start + piece_bytes])
    return lines.lines()


def test_the_log_keeps_neither_messages_nor_keys():
    output = '{"type":"x"}\r\n[info] café sk-0123456789\r\n\r\n{"long":"' + "x" * 9000 + '"}\n'
    assert logged(output.encode()) == ["[info] café [hidden]"]


def test_the_log_skips_a_repl_session():
    output = b"one\n>>> print(key)\nsecret\nMPY: soft reboot\r\nraw REPL; CTRL-B to exit\n"
    assert logged(output + b">OKsecret\nMPY: soft reboot\r\ntwo\n") == ["one", "two"]


def test_the_log_is_bounded():
    lines = logged(b"old\n" * 3 * log.MAX_LINES + b"x" * 1_000_000 + b"\n", piece_bytes=4096)
    assert len(lines) == log.MAX_LINES
    assert lines[-1] == "x" * log.MAX_LINE_BYTES
