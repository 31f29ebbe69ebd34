"""The processor's clock, started from the clock chip and written through to it."""

from typing import TYPE_CHECKING

import machine

from drivers.devices import Unavailable, answering
from system import dates, log

if TYPE_CHECKING:
    from drivers.devices import Devices


class BackedRtc:
    """Both clocks, set as one. Without the chip, the time lasts until the next reset."""

    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._rtc = machine.RTC()
        try:
            with answering("clock chip"):
                kept = devices.get("rtc").read()
        except Unavailable as reason:
            log.warning(f"{reason} The time will come from the network.")
            return
        if kept is None:
            log.warning("The clock chip has lost the time. It will come from the network.")
            return
        year, month, day, hour, minute, second, weekday = dates.fields(kept)
        self._rtc.datetime((year, month, day, weekday, hour, minute, second, 0))

    def datetime(self, fields: tuple[int, ...]) -> None:
        self._rtc.datetime(fields)
        try:
            with answering("clock chip"):
                self._devices.get("rtc").write(dates.seconds(*(fields[:3] + fields[4:7])))
        except Unavailable as reason:
            log.warning(f"{reason} The time will not outlast a restart.")
