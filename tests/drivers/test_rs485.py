"""The RS485 tools, against a real pymodbus server and against a line that misbehaves."""

import asyncio
import os
import random
import select
import threading
import time
from contextlib import contextmanager

import pytest
import serial
from pymodbus.server import ModbusSerialServer
from pymodbus.simulator import DataType, SimData, SimDevice

READ_TWO = bytes.fromhex("010300000002c40b")
TWO_VALUES = bytes.fromhex("010304002a00079a39")


@pytest.fixture
def plc(device):
    """Unit 1, with 2,000 of each kind of bit and 200 of each kind of register."""
    bits, words = DataType.BITS, DataType.REGISTERS
    blocks = (
        [SimData(0, values=[False] * 2000, datatype=bits)],
        [SimData(0, values=[n % 3 == 0 for n in range(2000)], datatype=bits)],
        [SimData(0, values=list(range(100, 300)), datatype=words)],
        [SimData(0, values=[300 * n for n in range(200)], datatype=words)],
    )

    async def start():
        server = ModbusSerialServer(
            SimDevice(1, blocks), port=device.hardware.rs485.path, ignore_missing_devices=True
        )
        await server.serve_forever(background=True)
        return server

    def ask(action, address, **more):
        return device.call_tool("modbus", action=action, unit=1, address=address, **PATIENT, **more)

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(start())
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    yield ask
    asyncio.run_coroutine_threadsafe(server.shutdown(), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


PATIENT = {"timeout_ms": 1000}


@contextmanager
def far_end(device, *replies):
    """Answers each request with the next reply. It gives the requests, with when each came."""
    requests = []
    with serial.Serial(device.hardware.rs485.path) as line:

        def answer():
            for reply in replies:
                if select.select([line], [], [], 30)[0]:
                    requests.append((os.read(line.fileno(), 999), time.monotonic()))
                    line.write(reply)

        thread = threading.Thread(target=answer)
        thread.start()
        yield requests
        thread.join()


def test_every_modbus_function_against_pymodbus(device, plc):
    def values(action, address, count):
        return plc(action, address, count=count)["result"]["values"]

    assert values("read_input_registers", 75, 125) == [300 * n for n in range(75, 200)]
    assert values("read_discrete_inputs", 0, 2000) == [int(n % 3 == 0) for n in range(2000)]
    assert plc("write_register", 1, values=[-2])["result"]["written"] == 1
    assert plc("write_registers", 2, values=[65535, 0, 258])["result"]["written"] == 3
    assert values("read_holding_registers", 0, 6) == [100, 65534, 65535, 0, 258, 105]
    pattern = [1, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1]
    assert plc("write_coils", 3, values=pattern)["ok"] and plc("write_coil", 1, values=[1])["ok"]
    assert values("read_coils", 0, 15) == [0, 1, 0, *pattern, 0]
    refusal = "modbus_exception: Unit 1 sent exception 2: it has no such address."
    assert plc("read_holding_registers", 900)["err"] == refusal
    assert device.hardware.rs485.format == (9600, 8, 0, 1)
    raw = device.tool("hw_rs485_txrx", hex="0x01, 0x03, 00:00 0002 C40B", enable=True, **PATIENT)
    assert raw["hex"][:14] == "0103040064fffe" and raw["length"] == 9


def test_a_reply_is_found_among_noise_and_a_damaged_one_is_refused(device):
    def read(**more):
        arguments = {"unit": 1, "address": 0, "count": 2} | PATIENT | more
        return device.call_tool("modbus", action="read_holding_registers", **arguments)

    damaged = TWO_VALUES.replace(b"\x2a", b"\x2b")
    with far_end(device, b"\0\x01\x03" + READ_TWO + TWO_VALUES + b"\xff", damaged) as requests:
        assert read(parity="even")["result"]["values"] == [42, 7]
        assert device.hardware.rs485.format == (9600, 8, 1, 1)
        assert read()["err"].startswith("noisy_line: The RS485 line gave 9 bytes")
    assert [request for request, _ in requests] == [READ_TWO] * 2
    assert read(timeout_ms=20)["err"].startswith("timeout: Nothing answered")


def test_raw_frames_are_spaced_and_never_get_an_old_reply(device):
    def send(**more):
        return device.call_tool("hw_rs485_txrx", hex="AA55", enable=True, **(PATIENT | more))

    started = time.monotonic()
    with far_end(device, b"\x01", random.Random(1).randbytes(3000), b"\x03") as requests:
        assert send()["result"]["hex"] == "01"
        assert send()["err"].startswith("noisy_line: The RS485 line never falls silent")
        assert send()["result"]["hex"] == "03"
    assert requests[2][1] - started > 0.39
    assert send(timeout_ms=20)["err"].startswith("timeout:")


def test_nothing_is_sent_on_a_line_that_is_never_quiet(device):
    with far_end(device, b"\x01") as requests:
        device.hardware.rs485.is_jammed = True
        refusal = device.call_tool("hw_rs485_txrx", hex="AA", enable=True)["err"]
        assert refusal.startswith("noisy_line") and "nothing was sent" in refusal
        device.hardware.rs485.is_jammed = False
        assert device.tool("hw_rs485_txrx", hex="BB", enable=True, **PATIENT)["hex"] == "01"
    assert [request for request, _ in requests] == [b"\xbb"]


def test_a_bad_request_never_reaches_the_line(device):
    raw = [{"hex": text} for text in ("", "1", "0 1", "zz", "é1", "00" * 65, "0" * 9999)]
    raw += [{"enable": False}, {"enable": None}, {"timeout_ms": 19}, {"timeout_ms": 1001}]
    for change in raw:
        reply = device.call_tool("hw_rs485_txrx", **({"hex": "01", "enable": True} | change))
        assert reply["err"].startswith("bad_arguments:"), change
    for change in (
        {"action": "read_input_registers", "count": 126},
        {"action": "read_coils", "address": 65535, "count": 2},
        {"action": "read_coils", "unit": 0},
        {"action": "write_register"},
        {"action": "write_register", "values": [1, 2]},
        {"action": "write_registers", "values": [65536]},
        {"action": "write_coils", "values": [2]},
    ):
        reply = device.call_tool("modbus", **({"unit": 1, "address": 0} | change))
        assert reply["err"].startswith("bad_arguments:"), change
    assert device.hardware.rs485.format is None
