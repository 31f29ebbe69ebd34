"""A request and its reply on the RS485 line, which other devices share."""

import asyncio
import time
from typing import TYPE_CHECKING, Callable

import _rs485

from system.errors import HardwareError

if TYPE_CHECKING:
    from drivers.buses.line_format import LineFormat

MAX_REPLY_BYTES = 512
SPACING_MS = 200  # The least time from one request to the next.
_END_OF_REPLY_MS = 30  # USB adapters and slow devices pause for longer than Modbus allows.
_CLEAR_LINE_MS = 500
_POLL_MS = 4


class Line:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._format: tuple[int, ...] = ()
        self._sent_at = time.ticks_add(time.ticks_ms(), -SPACING_MS)
        self._buffer = memoryview(bytearray(MAX_REPLY_BYTES + 1))

    async def exchange(
        self,
        request: bytes,
        format: LineFormat,
        timeout_ms: int,
        find_reply: Callable[[bytes, memoryview], bytes | None] | None = None,
    ) -> bytes:
        """The reply must start within `timeout_ms`. Without `find_reply`, a silence ends it."""
        quiet_ms = _POLL_MS + format.duration_ms(4)
        async with self._lock:
            if format.numbers != self._format:
                _rs485.configure(*format.numbers)
                self._format = format.numbers
                await asyncio.sleep_ms(quiet_ms)  # It has not been listening until now.
            await asyncio.sleep_ms(max(0, SPACING_MS - abs(_ms_since(self._sent_at))))
            await self._wait_until_clear(quiet_ms)
            _rs485.write(request)
            self._sent_at = time.ticks_ms()
            due_ms = format.duration_ms(len(request)) + timeout_ms
            last_ms = due_ms + format.duration_ms(MAX_REPLY_BYTES) + _CLEAR_LINE_MS
            end_ms = _END_OF_REPLY_MS + format.duration_ms(4)
            count = heard_ms = 0
            while True:
                await asyncio.sleep_ms(_POLL_MS)
                now_ms = _ms_since(self._sent_at)
                if new := _rs485.readinto(self._buffer[count:]):
                    count, heard_ms = count + new, now_ms
                    if find_reply and (reply := find_reply(request, self._buffer[:count])):
                        return reply
                    if count > MAX_REPLY_BYTES or now_ms > last_ms:
                        raise _noisy("never falls silent")
                elif count and now_ms - heard_ms >= end_ms:
                    if not find_reply:
                        return bytes(self._buffer[:count])
                    if now_ms > due_ms:
                        raise _noisy(f"gave {count} bytes, with no valid reply among them")
                elif not count and now_ms > due_ms:
                    raise HardwareError("timeout", _SILENT.format(timeout_ms))

    async def _wait_until_clear(self, quiet_ms: int) -> None:
        """Drops what is left from before, and never talks over another device."""
        started = time.ticks_ms()
        while _rs485.readinto(self._buffer):
            if _ms_since(started) > _CLEAR_LINE_MS:
                raise _noisy("never falls silent, so nothing was sent")
            await asyncio.sleep_ms(quiet_ms)


_SILENT = (
    "Nothing answered on the RS485 line within {} ms. "
    "Check the device's power, address and baud rate, and that A and B are not swapped."
)


def _noisy(symptom: str) -> HardwareError:
    advice = "Check the baud rate, parity and termination, and that there is no second master."
    return HardwareError("noisy_line", f"The RS485 line {symptom}. {advice}")


def _ms_since(ticks: int) -> int:
    return time.ticks_diff(time.ticks_ms(), ticks)
