"""The external ports. Whatever touches a wire waits for a person, reads and scans too."""

from typing import TYPE_CHECKING

from firmware.features.buses import i2c, rs485, serial, spi
from tools_registry.tool import Group

if TYPE_CHECKING:
    from drivers.devices import Devices


def group(devices: Devices) -> Group:
    tools = [i2c.tool(devices), spi.tool(devices), serial.tool(devices)]
    tools += [rs485.raw_tool(devices), rs485.modbus_tool(devices)]
    return Group("buses", "external I2C, SPI, UART, RS485 and Modbus", tools)
