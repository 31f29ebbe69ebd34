"""spi: one device on the M5-Bus."""

from typing import TYPE_CHECKING

from drivers.buses.spi_port import MAX_HZ, MIN_HZ
from firmware.features.buses import common
from tools_registry import schema
from tools_registry.tool import DESTRUCTIVE, READ, SENSITIVE, Action, Tool, ToolError, require

if TYPE_CHECKING:
    from agent.turn import Turn
    from drivers.buses.spi_port import SpiPort
    from drivers.devices import Devices
    from system.shapes import JsonIn, JsonOut

DEVICE = "2.0"
MAX_BYTES = 4096


def tool(devices: Devices) -> Tool:
    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        if arguments["action"] == "list":
            pins = {"sck": 5, "mosi": 18, "miso": 19, "cs": 45}
            return {"devices": [pins | {"device": DEVICE, "name": "M5-Bus"}]}
        hertz, mode = min(arguments.get("speed", 1_000_000), MAX_HZ), arguments.get("mode", 0)
        port: SpiPort = devices.get("spi_port")
        received = await port.transfer(_outgoing(arguments), hertz, mode)
        return {"device": DEVICE, "speed": hertz, "mode": mode} | common.payload(received, turn)

    return common.bus_tool(
        "spi",
        "SPI on the M5-Bus. transfer sends data and gives what came back; read clocks out zeros.",
        schema.record(
            "action",
            action=schema.choice("list", "transfer", "read"),
            device=schema.string(),
            speed=schema.integer(MIN_HZ, 125_000_000, "Hz; default 1000000"),
            mode=schema.integer(0, 3),
            bits=schema.integer(8, 32, "In a word: 8, 16, 24 or 32"),
            data=common.BYTES,
            length=schema.integer(1, MAX_BYTES),
        ),
        _assess,
        run,
    )


def _assess(arguments: JsonIn) -> Action:
    action = arguments["action"]
    common.require_port(arguments, "device", DEVICE, "the M5-Bus")
    if action == "list":
        return Action(READ, "List the SPI devices")
    data = _outgoing(arguments)
    if action == "read":
        return Action(SENSITIVE, f"Read {len(data)} bytes over SPI on the M5-Bus", scope=action)
    what = "over SPI on the M5-Bus: " + common.shown(data)
    return Action(DESTRUCTIVE, "Send " + what, scope=action, receipt="Sent " + what)


def _outgoing(arguments: JsonIn) -> bytes:
    key = "length" if arguments["action"] == "read" else "data"
    require(arguments, key)
    data, bits = common.limited(bytes(arguments[key]), MAX_BYTES), arguments.get("bits", 8)
    if bits % 8 or 8 * len(data) % bits:
        raise ToolError("bad_arguments: bits is 8, 16, 24 or 32, and the bytes make whole words.")
    return data
