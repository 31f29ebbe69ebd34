"""The doctor's checks of the board itself. None names a network or an address."""

import asyncio
import gc
import os
import sys
from typing import TYPE_CHECKING, Any

from drivers.devices import Unavailable, answering
from firmware.doctor import Skipped
from system import files
from system.errors import explain
from system.stored import SYSTEM

if TYPE_CHECKING:
    from firmware.parts import Parts

_PROBE_FILE = files.temporary(SYSTEM + "/doctor")
_PROBE_BYTES = 4096
_LARGE_BLOCK_BYTES = 1024 * 1024  # A photo or a screenshot needs as much.
_TICK_POLLS = 15
_TICK_POLL_MS = 100
_MAX_DRIFT_S = 120


def add_all(parts: Parts) -> None:
    def add(name: str, check: Any) -> None:
        parts.doctor.add(name, lambda: check(parts))

    add("Last boot", _last_boot)
    add("Memory", _memory)
    add("Flash", _flash)
    add("I2C bus", _bus)
    add("Expanders", _expanders)
    add("Panel", _panel)
    add("Touch", _touch)
    add("Battery", _battery)
    add("Clock chip", _clock_chip)
    add("Wi-Fi", _wifi)


async def _last_boot(parts: Parts) -> str:
    if parts.attempt.reason:
        raise Unavailable("The boot before this one failed. " + parts.attempt.reason)
    version = "{}.{}.{}".format(*sys.implementation.version)
    return f"Up for {parts.clock.uptime_s()} s, on MicroPython {version}"


async def _memory(parts: Parts) -> str:
    try:
        bytearray(_LARGE_BLOCK_BYTES)
    except MemoryError:
        raise Unavailable("No block of 1 MB is free. Restart the device.")
    gc.collect()
    return f"{gc.mem_alloc() // 1024:,} KB used, {gc.mem_free() // 1024:,} KB free"


async def _flash(parts: Parts) -> str:
    pattern = os.urandom(_PROBE_BYTES)
    try:
        with open(_PROBE_FILE, "wb") as written:
            written.write(pattern)
        with open(_PROBE_FILE, "rb") as read:
            is_same = read.read() == pattern
    except OSError as error:
        raise Unavailable(explain(error).message)
    finally:
        files.remove(_PROBE_FILE)
    if not is_same:
        raise Unavailable("A file did not read back as it was written.")
    return f"Written and read back; {files.free_bytes('/flash') // 1024:,} KB free"


async def _bus(parts: Parts) -> str:
    found = parts.board.devices.get("internal_bus").describe()["devices"]
    if not found:
        raise Unavailable("Nothing answers. Take off anything on the M5-Bus and try again.")
    return " ".join(chip["address"] for chip in found)


async def _expanders(parts: Parts) -> str:
    lines = parts.board.devices.get("switches").describe()
    if not lines["charger"] or not lines["wifi"]:
        raise Unavailable("The charger or the radio is switched off. Restart the device.")
    return "On: " + ", ".join(sorted(name for name in lines if lines[name]))


async def _panel(parts: Parts) -> str:
    screen = parts.board.devices.get("screen")
    screen.require_panel()
    found = f"{screen.panel.upper()}, {screen.source}"
    if screen.source == "assumed":
        raise Unavailable(found + ". If it is black, try tabclaw doctor --panel NAME.")
    return found


async def _touch(parts: Parts) -> str:
    screen = parts.board.devices.get("screen")
    if screen.touch_problem:
        raise Unavailable(screen.touch_problem)
    if not screen.last_point:
        return "Answers; not touched since the boot"
    return "Answers; last touched at {}, {}".format(*screen.last_point)


async def _battery(parts: Parts) -> str:
    battery = parts.board.devices.get("battery").describe()
    if battery["state"] == "absent":
        raise Skipped("No pack is fitted. The monitor reads {millivolts} mV.".format(**battery))
    return "{percent}%, {state}, {millivolts} mV, {milliamps} mA".format(**battery)


async def _clock_chip(parts: Parts) -> str:
    with answering("clock chip"):
        chip = parts.board.devices.get("rtc")
        first = chip.read()
        if first is None:
            raise Unavailable("It has lost the time. Join Wi-Fi, and it is set again.")
        if abs(ahead_s := first - parts.clock.now()) > _MAX_DRIFT_S:
            raise Unavailable(f"It is {ahead_s} s ahead of the system's clock.")
        for _ in range(_TICK_POLLS):
            await asyncio.sleep_ms(_TICK_POLL_MS)
            if chip.read() != first:
                return "Running; " + parts.clock.iso(first)
    raise Unavailable("It holds a time, but does not run.")


async def _wifi(parts: Parts) -> str:
    wifi = parts.wifi
    if wifi.state == "online":
        return f"Online, at {wifi.rssi} dBm"
    heard = len(await wifi.scan())
    if not heard:
        raise Unavailable("No network is heard. The radio may be dead, or out of range.")
    if wifi.state == "unconfigured":
        return f"Hears {heard} networks; none is stored"
    raise Unavailable(f"Hears {heard} networks, but has not joined its own. Settings says why.")
