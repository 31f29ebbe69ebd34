"""i2c, spi and serial on the external ports, and the approval that each use waits for."""

import serial

from tabclaw.sim.hardware.i2c import Chip, Misuse
from tests.harness.model_server import call, calls, say


class Eeprom(Chip):
    def __init__(self):
        self.memory = bytearray(range(256))

    def transfer(self, out, count):
        if not out and not count:
            raise Misuse("an empty write can corrupt this memory")
        return super().transfer(out, count)

    def read(self, register, count):
        return bytes(self.memory[register : register + count])

    def write(self, register, data):
        self.memory[register : register + len(data)] = data


def test_i2c_reaches_port_a_and_nothing_else(device):
    eeprom = device.hardware.port_a.attach(0x50, Eeprom())
    device.hardware.port_a.attach(0x77, Chip())
    found = device.tool("i2c", action="scan")
    assert found["devices"] == [{"address": "0x50"}, {"address": "0x77"}]
    device.tool("i2c", action="write", address=0x50, register=5, data=[0xAB, 0xCD], confirm=True)
    assert eeprom.memory[4:8] == b"\x04\xab\xcd\x07"
    assert device.tool("i2c", action="read", bus="1", address=0x50, register=4, length=3) == {
        "bus": "1",
        "address": "0x50",
        "bytes": [4, 0xAB, 0xCD],
        "hex": "04abcd",
        "length": 3,
    }
    # 0x43 is an expander on the internal bus.
    assert device.call_tool("i2c", action="read", address=0x43)["err"].startswith("no_device:")
    assert [bus["bus"] for bus in device.tool("i2c", action="detect")["buses"]] == ["1"]


def test_spi_transfers_with_the_chip_selected(device):
    spi, heard = device.hardware.spi, bytearray()
    data = [n % 256 for n in range(4096)]
    assert device.tool("spi", action="transfer", device="2.0", data=data)["bytes"] == data

    def sensor(sent):
        heard.extend(sent)
        return b"\x5a" * len(sent)

    spi.device = sensor
    read = device.tool("spi", action="read", length=4, bits=16, mode=3, speed=125_000_000)
    assert (read["hex"], heard) == ("5a5a5a5a", bytes(4))
    assert (spi.hertz, spi.mode) == (read["speed"], 3) == (40_000_000, 3)


def test_serial_talks_to_a_program_on_the_pty(device):
    with serial.Serial(device.hardware.uart.path, timeout=30) as far:
        sent = device.tool("serial", action="write", text="AT é\r\n", baud=9600, parity="odd")
        assert far.read(7) == "AT é\r\n".encode()
        assert (sent["baud"], sent["parity"], sent["payload"]["length"]) == (9600, "odd", 7)
        assert device.hardware.uart.format == (9600, 8, 2, 1)
        far.write(b"OK\r\n\xff\x00")
        patient = {"action": "read", "timeout_ms": 30_000, "baud": 9600, "parity": "odd"}
        assert device.tool("serial", length=4, **patient)["payload"]["text"] == "OK\r\n"
        binary = device.tool("serial", length=2, **patient)["payload"]
        assert binary == {"length": 2, "bytes": [255, 0], "hex": "ff00"}
    assert device.tool("serial", action="read", length=9, timeout_ms=1)["payload"]["length"] == 0
    slow = device.call_tool("serial", action="write", text="x" * 999, baud=300)
    assert slow["err"].startswith("timeout:") and "nothing was sent" in slow["err"]


def test_serial_has_nothing_from_before_its_format_was_set(device):
    with serial.Serial(device.hardware.uart.path) as far:
        far.write(b"early")
        device.tool("serial", action="write", text="AT")
        far.write(b"reply")
        read = device.tool("serial", action="read", length=5, timeout_ms=30_000)
    assert read["payload"]["text"] == "reply"


def test_other_ports_and_bad_arguments_are_refused(device):
    for code, tool, arguments in (
        ("bad_port", "i2c", {"action": "scan", "bus": "0"}),
        ("bad_port", "spi", {"action": "read", "length": 1, "device": "0.0"}),
        ("bad_port", "serial", {"action": "write", "text": "x", "port": "/dev/ttyACM0"}),
        ("bad_arguments", "i2c", {"action": "scan", "sda": 31}),
        ("bad_arguments", "i2c", {"action": "read"}),
        ("bad_arguments", "i2c", {"action": "read", "address": 0x78}),
        ("bad_arguments", "i2c", {"action": "write", "address": 8, "data": [256]}),
        ("bad_arguments", "i2c", {"action": "write", "address": 8, "data": [0] * 257}),
        ("bad_arguments", "spi", {"action": "transfer", "data": []}),
        ("bad_arguments", "spi", {"action": "read", "length": 3, "bits": 16}),
        ("bad_arguments", "serial", {"action": "write"}),
        ("bad_arguments", "serial", {"action": "write", "text": "é" * 2049}),
    ):
        assert device.call_tool(tool, **arguments)["err"].startswith(code), (tool, arguments)


def test_every_use_of_a_wire_or_the_camera_waits_for_a_person(device, model):
    uses = {
        "Scan Port A for I2C devices": call("i2c", action="scan", confirm=True),
        "Read I2C device 0x50 on Port A": call("i2c", action="read", address=0x50),
        "Write to register 0x01 of I2C device 0x50 on Port A: FF": call(
            "i2c", action="write", address=0x50, register=1, data=[255]
        ),
        "Read 2 bytes over SPI on the M5-Bus": call("spi", action="read", length=2),
        "Send over SPI on the M5-Bus: 9F 00": call("spi", action="transfer", data=[0x9F, 0]),
        "Read from the M5-Bus's UART": call("serial", action="read", length=1),
        "Send on the M5-Bus's UART: 'AT\\r'": call("serial", action="write", text="AT\r"),
        "Send on RS485: 01 02": call("hw_rs485_txrx", hex="0102", enable=True),
        "Read 1 coils at address 7 of Modbus unit 3": call(
            "modbus", action="read_coils", unit=3, address=7
        ),
        "Set the register at address 7 of Modbus unit 3 to 40": call(
            "modbus", action="write_register", unit=3, address=7, values=[40]
        ),
        "Take a photo, and send it to the model": call("camera_capture", consent=True),
        "Send /sdcard/media/a.jpg to the model": call("camera_review", path="a.jpg"),
    }
    hardware = device.hardware
    eeprom = hardware.port_a.attach(0x50, Eeprom())
    device.configure_model(model.url)
    model.script(calls(*uses.values()), say("You said no"))
    device.subscribe()
    request_id = device.submit("Try everything")
    for summary in uses:
        approval = device.next_event("approval_requested")["approval"]
        assert approval["summary"] == summary
        device.request("approval", id=approval["id"], allow=False)
    device.finish(request_id)
    assert (eeprom.memory[1], hardware.spi.hertz, hardware.camera.sensor.frames) == (1, 0, 0)
    assert hardware.uart.format is hardware.rs485.format is None
    audited = [(each["summary"], each["decision"]) for each in device.request("audit")["entries"]]
    assert audited == [(summary, "deny") for summary in reversed(uses)]
