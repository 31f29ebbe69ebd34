"""get_status: the time, the network and the device's resources."""

import gc
from typing import TYPE_CHECKING

from system import files
from system.clock import WEEKDAYS
from system.version import VERSION
from tools_registry import schema
from tools_registry.tool import READ, Action, Tool

if TYPE_CHECKING:
    from agent.turn import Turn
    from system.clock import Clock
    from system.shapes import JsonIn, JsonOut
    from system.wifi import Wifi


def tool(board_name: str, clock: Clock, wifi: Wifi) -> Tool:
    async def tell_time(arguments: JsonIn, turn: Turn) -> dict[str, object]:
        return {
            "time": clock.iso() if clock.is_set else "unknown: the clock is not set",
            "weekday": WEEKDAYS[clock.local()[6]] if clock.is_set else None,
            "timezone": clock.zone.name,
        }

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        gc.collect()
        return await tell_time(arguments, turn) | {
            "uptime_s": clock.uptime_s(),
            "wifi": wifi.state,
            "ip": wifi.ip,
            "board": board_name,
            "fw": VERSION,
            "heap_used": gc.mem_alloc(),
            "heap_free": gc.mem_free(),
            "flash_free": files.free_bytes("/flash"),
        }

    return Tool(
        "get_status",
        "Get the current date and time, Wi-Fi state, and free memory and storage in bytes.",
        schema.record(),
        lambda arguments: Action(READ, "Read the device's status"),
        run,
    ).open_to_guests("Get the current date and time.", run=tell_time)
