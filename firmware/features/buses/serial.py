"""serial: the UART on the M5-Bus. The USB console has no way in from here."""

from typing import TYPE_CHECKING

from drivers.buses.uart_port import MAX_BYTES
from firmware.features.buses import common
from tools_registry import schema
from tools_registry.tool import DESTRUCTIVE, READ, SENSITIVE, Action, Tool, require

if TYPE_CHECKING:
    from agent.turn import Turn
    from drivers.buses.uart_port import UartPort
    from drivers.devices import Devices
    from system.shapes import JsonIn, JsonOut

PORT = "uart"
DEFAULT_BAUD = 115_200


def tool(devices: Devices) -> Tool:
    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        if arguments["action"] == "list":
            return {"ports": [{"port": PORT, "name": "M5-Bus", "tx": 6, "rx": 7}]}
        port: UartPort = devices.get("uart_port")
        format = common.line_format(arguments, DEFAULT_BAUD)
        timeout_ms = arguments.get("timeout_ms", 1000)
        if arguments["action"] == "read":
            data = await port.read(arguments["length"], format, timeout_ms)
        else:
            data = _outgoing(arguments)
            await port.write(data, format, timeout_ms)
        payload = common.payload(data, turn)
        try:
            payload["text"] = data.decode()
        except UnicodeError:
            pass
        return format.describe() | {"port": PORT, "timeout_ms": timeout_ms, "payload": payload}

    return common.bus_tool(
        "serial",
        "The UART on the M5-Bus. A reply to a write waits for the next read.",
        schema.record(
            "action",
            action=schema.choice("list", "read", "write"),
            port=schema.string(),
            baud=common.baud(DEFAULT_BAUD),
            data_bits=schema.integer(5, 8),
            parity=common.PARITY,
            stop_bits=common.STOP_BITS,
            timeout_ms=schema.integer(1, 60_000),
            length=schema.integer(1, MAX_BYTES, "The most to read"),
            text=schema.string("To write, in place of data"),
            data=common.BYTES,
        ),
        _assess,
        run,
    )


def _assess(arguments: JsonIn) -> Action:
    action = arguments["action"]
    common.require_port(arguments, "port", PORT, "the M5-Bus's UART")
    if action == "list":
        return Action(READ, "List the serial ports")
    if action == "read":
        require(arguments, "length")
        return Action(SENSITIVE, "Read from the M5-Bus's UART", action, source="the UART")
    data = _outgoing(arguments)
    # repr shows line ends and control characters, which change what a device does.
    is_short_text = "text" in arguments and len(data) <= 160
    sent = repr(data)[1:] if is_short_text else common.shown(data)
    what = "on the M5-Bus's UART: " + sent
    return Action(DESTRUCTIVE, "Send " + what, scope=action, receipt="Sent " + what)


def _outgoing(arguments: JsonIn) -> bytes:
    if "text" in arguments:
        return common.limited(arguments["text"].encode(), MAX_BYTES)
    require(arguments, "data")
    return common.limited(bytes(arguments["data"]), MAX_BYTES)
