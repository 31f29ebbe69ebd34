"""The tools for the external ports. Whatever touches a wire waits for a person, reads too."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts
    from tools_registry.tool import Group


def attach(parts: Parts) -> None:
    def group() -> Group:
        from firmware.features.buses import i2c, rs485, serial, spi
        from tools_registry.tool import Group

        makers = (i2c.tool, spi.tool, serial.tool, rs485.raw_tool, rs485.modbus_tool)
        tools = [make(parts.board.devices) for make in makers]
        return Group("buses", "external I2C, SPI, UART, RS485 and Modbus", tools)

    parts.registry.add_group_when_needed("buses", group)
