"""The doctor's checks of the board itself. None names a network or an address."""

import asyncio
import gc
import os
import sys
from typing import TYPE_CHECKING

from drivers.devices import Unavailable, answering
from firmware.doctor import Skipped
from system import files
from system.errors import explain
from system.stored import SYSTEM

if TYPE_CHECKING:
    from drivers.devices import Devices
    from firmware.attempt import Attempt
    from firmware.doctor import Doctor
    from system.clock import Clock
    from system.wifi import Wifi

_PROBE_FILE = files.temporary(SYSTEM + "/doctor")
_PROBE_BYTES = 4096
_LARGE_BLOCK_BYTES = 1024 * 1024  # A photo or a screenshot needs as much.
_TICK_POLLS = 15
_TICK_POLL_MS = 100
_MAX_DRIFT_S = 120


def add_all(doctor: Doctor, attempt: Attempt, devices: Devices, clock: Clock, wifi: Wifi) -> None:
    doctor.add("Last boot", lambda: _last_boot(attempt, clock))
    doctor.add("Memory", _memory)
    doctor.add("Flash", _flash)
    doctor.add("I2C bus", lambda: _bus(devices))
    doctor.add("Expanders", lambda: _expanders(devices))
    doctor.add("Panel", lambda: _panel(devices))
    doctor.add("Touch", lambda: _touch(devices))
    doctor.add("Battery", lambda: _battery(devices))
    doctor.add("Clock chip", lambda: _clock_chip(devices, clock))
    doctor.add("Wi-Fi", lambda: _wifi(wifi))


async def _last_boot(attempt: Attempt, clock: Clock) -> str:
    if attempt.reason:
        raise Unavailable("The boot before this one failed. " + attempt.reason)
    version = "{}.{}.{}".format(*sys.implementation.version)
    return f"Up for {clock.uptime_s()} s, on MicroPython {version}"


async def _memory() -> str:
    try:
        bytearray(_LARGE_BLOCK_BYTES)
    except MemoryError:
        raise Unavailable("No block of 1 MB is free. Restart the device.")
    gc.collect()
    return f"{gc.mem_alloc() // 1024:,} KB used, {gc.mem_free() // 1024:,} KB free"


async def _flash() -> str:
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


async def _bus(devices: Devices) -> str:
    found = devices.get("internal_bus").describe()["devices"]
    if not found:
        raise Unavailable("Nothing answers. Take off anything on the M5-Bus and try again.")
    return " ".join(chip["address"] for chip in found)


async def _expanders(devices: Devices) -> str:
    lines = devices.get("switches").describe()
    if not lines["charger"] or not lines["wifi"]:
        raise Unavailable("The charger or the radio is switched off. Restart the device.")
    return "On: " + ", ".join(sorted(name for name in lines if lines[name]))


async def _panel(devices: Devices) -> str:
    screen = devices.get("screen")
    screen.require_panel()
    found = f"{screen.panel.upper()}, {screen.source}"
    if screen.source == "assumed":
        raise Unavailable(found + ". If it is black, try tabclaw doctor --panel NAME.")
    return found


async def _touch(devices: Devices) -> str:
    screen = devices.get("screen")
    screen.require_touch()
    if not screen.last_point:
        return "Answers; not touched since the boot"
    return "Answers; last touched at {}, {}".format(*screen.last_point)


async def _battery(devices: Devices) -> str:
    battery = devices.get("battery").describe()
    if battery["state"] == "absent":
        raise Skipped("No pack is fitted. The monitor reads {millivolts} mV.".format(**battery))
    return "{percent}%, {state}, {millivolts} mV, {milliamps} mA".format(**battery)


async def _clock_chip(devices: Devices, clock: Clock) -> str:
    with answering("clock chip"):
        chip = devices.get("rtc")
        first = chip.read()
        if first is None:
            raise Unavailable("It has lost the time. Join Wi-Fi, and it is set again.")
        if abs(ahead_s := first - clock.now()) > _MAX_DRIFT_S:
            raise Unavailable(f"It is {ahead_s} s ahead of the system's clock.")
        for _ in range(_TICK_POLLS):
            await asyncio.sleep_ms(_TICK_POLL_MS)
            if chip.read() != first:
                return "Running; " + clock.iso(first)
    raise Unavailable("It holds a time, but does not run.")


async def _wifi(wifi: Wifi) -> str:
    if wifi.state == "online":
        return f"Online, at {wifi.rssi} dBm"
    heard = len(await wifi.scan())
    if not heard:
        raise Unavailable("No network is heard. The radio may be dead, or out of range.")
    if wifi.state == "unconfigured":
        return f"Hears {heard} networks; none is stored"
    raise Unavailable(f"Hears {heard} networks, but has not joined its own. Settings says why.")
