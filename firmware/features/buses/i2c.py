"""i2c: Port A. The internal bus has no way in from here."""

from typing import TYPE_CHECKING

from firmware.features.buses import common
from tools_registry import schema
from tools_registry.tool import DESTRUCTIVE, READ, SENSITIVE, Action, Tool, require

if TYPE_CHECKING:
    from agent.turn import Turn
    from drivers.buses.i2c_port import I2cPort
    from drivers.devices import Devices
    from system.shapes import JsonIn, JsonOut

BUS = "1"
MAX_BYTES = 256


def tool(devices: Devices) -> Tool:
    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        action = arguments["action"]
        if action == "detect":
            return {"buses": [{"bus": BUS, "name": "Port A", "sda": 53, "scl": 54}]}
        port: I2cPort = devices.get("port_a")
        if action == "scan":
            found = [{"address": _named(address)} for address in await port.scan()]
            return {"bus": BUS, "devices": found, "count": len(found)}
        address, register = arguments["address"], arguments.get("register")
        target = {"bus": BUS, "address": _named(address)}
        if action == "read":
            data = port.read(address, register, arguments.get("length", 1))
            return target | common.payload(data, turn)
        data = bytes(arguments["data"])
        port.write(address, data if register is None else bytes((register,)) + data)
        return target | {"written": len(data)}

    return common.bus_tool(
        "i2c",
        "Scan, read or write I2C devices on Port A (Grove).",
        schema.record(
            "action",
            action=schema.choice("detect", "scan", "read", "write"),
            bus=schema.string(f"Omit it, or give {BUS}"),
            address=schema.integer(0x03, 0x77),
            register=schema.integer(0, 255, "Sent first, if given"),
            length=schema.integer(1, MAX_BYTES, "To read; default 1"),
            data=common.BYTES,
        ),
        _assess,
        run,
    )


def _assess(arguments: JsonIn) -> Action:
    action = arguments["action"]
    common.require_port(arguments, "bus", BUS, "Port A")
    if action == "detect":
        return Action(READ, "List the I2C buses")
    if action == "scan":
        return Action(SENSITIVE, "Scan Port A for I2C devices", scope=action)
    require(arguments, "address")
    device = _named(arguments["address"])
    register = f"register {_named(arguments['register'])} of " if "register" in arguments else ""
    target, scope = f"{register}I2C device {device} on Port A", f"{action} {device}"
    if action == "read":
        return Action(SENSITIVE, f"Read {target}", scope)
    require(arguments, "data")
    data = common.limited(bytes(arguments["data"]), MAX_BYTES)
    what = f"to {target}: {common.shown(data)}"
    return Action(DESTRUCTIVE, "Write " + what, scope, receipt="Wrote " + what)


def _named(number: int) -> str:
    return f"0x{number:02x}"
