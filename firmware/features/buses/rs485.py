"""hw_rs485_txrx and modbus: raw frames on the RS485 port, and Modbus RTU over it."""

from typing import TYPE_CHECKING

from drivers.rs485 import modbus
from firmware.features.buses import common
from system import text
from tools_registry import schema
from tools_registry.tool import DESTRUCTIVE, SENSITIVE, Action, Tool, ToolError, require

if TYPE_CHECKING:
    from agent.turn import Turn
    from drivers.devices import Devices
    from drivers.rs485.line import Line
    from system.shapes import JsonIn, JsonOut

MAX_RAW_BYTES = 64
RAW_BAUD, MODBUS_BAUD = 115_200, 9600
DEFAULT_TIMEOUT_MS = 500
_TIMEOUT = schema.integer(20, 1000)


def raw_tool(devices: Devices) -> Tool:
    def assess(arguments: JsonIn) -> Action:
        if not arguments["enable"]:
            raise ToolError("bad_arguments: enable must be true to transmit.")
        what = "on RS485: " + common.shown(_frame(arguments["hex"]))
        return Action(DESTRUCTIVE, "Send " + what, receipt="Sent " + what)

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        format = common.line_format(arguments, RAW_BAUD)
        timeout_ms = arguments.get("timeout_ms", DEFAULT_TIMEOUT_MS)
        line: Line = devices.get("rs485")
        reply = await line.exchange(_frame(arguments["hex"]), format, timeout_ms)
        return {"hex": reply.hex(), "length": len(reply)}

    return common.bus_tool(
        "hw_rs485_txrx",
        f"Send 1 to {MAX_RAW_BYTES} raw bytes on RS485, and give the reply.",
        schema.record(
            "hex enable",
            hex=schema.string(),
            enable={"type": "boolean", "description": "Must be true"},
            timeout_ms=_TIMEOUT,
            baud=common.baud(RAW_BAUD),
            parity=common.PARITY,
            stop_bits=common.STOP_BITS,
        ),
        assess,
        run,
    )


def modbus_tool(devices: Devices) -> Tool:
    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        format = common.line_format(arguments, MODBUS_BAUD)
        timeout_ms = arguments.get("timeout_ms", DEFAULT_TIMEOUT_MS)
        values = await modbus.perform(devices.get("rs485"), _request(arguments), format, timeout_ms)
        outcome = {"values": values} if values else {"written": len(arguments["values"])}
        return {"unit": arguments["unit"], "address": arguments["address"]} | outcome

    return common.bus_tool(
        "modbus",
        "Read or write a Modbus RTU device on RS485.",
        schema.record(
            "action unit address",
            action=schema.choice(*sorted(modbus.READS), *sorted(modbus.WRITES)),
            unit=schema.integer(1, 247),
            address=schema.integer(0, 65535, "From 0: register 40001 is holding register 0"),
            count=schema.integer(1, 2000, "To read; default 1"),
            values={"type": "array", "items": {"type": "integer"}},
            timeout_ms=_TIMEOUT,
            baud=common.baud(MODBUS_BAUD),
            parity=common.PARITY,
            stop_bits=common.STOP_BITS,
        ),
        _assess_modbus,
        run,
    )


def _assess_modbus(arguments: JsonIn) -> Action:
    _request(arguments)  # Nobody is asked about a request that cannot be made.
    verb, _, kind = arguments["action"].replace("_", " ").partition(" ")
    unit = arguments["unit"]
    target = f"{kind} at address {arguments['address']} of Modbus unit {unit}"
    if verb == "read":
        return Action(SENSITIVE, f"Read {arguments.get('count', 1)} {target}", f"read {unit}")
    values = text.clip(", ".join(str(value) for value in arguments["values"]), 160)
    summary = f"Set the {target} to {values}"
    return Action(DESTRUCTIVE, summary, f"write {unit}", receipt=summary)


def _request(arguments: JsonIn) -> bytes:
    action, count = arguments["action"], arguments.get("count", 1)
    if action in modbus.WRITES:
        require(arguments, "values")
    values = arguments.get("values", [])
    return modbus.request(arguments["unit"], action, arguments["address"], count, values)


def _frame(spelled: str) -> bytes:
    """Takes 0103, 01 03, 01:03 and 0x01, 0x03."""
    if len(spelled) <= 8 * MAX_RAW_BYTES:
        spelled = spelled.lower().replace("0x", " ").replace(",", " ").replace(":", " ")
        try:
            frame = b"".join([bytes.fromhex(word) for word in spelled.replace("-", " ").split()])
            return common.limited(frame, MAX_RAW_BYTES)
        except ValueError:
            pass
    raise ToolError(f"bad_arguments: hex is 1 to {MAX_RAW_BYTES} pairs of hex digits, as 01 03 0A.")
