"""A six-digit code on the device's screen, which proves that someone can see the device."""

import asyncio
import os
import time

LIFETIME_S = 300
MAX_WRONG_TRIES = 5
DIGITS = 6


def digits_in(typed: str) -> str:
    """The code in what someone typed, or nothing if that is not a code."""
    digits = "".join(typed.replace("-", " ").split()) if len(typed) < 8 * DIGITS else ""
    return digits if len(digits) == DIGITS and digits.isdigit() else ""


class Code:
    """One pairing code, good for one use."""

    def __init__(self) -> None:
        self.digits = "{:06}".format(int.from_bytes(os.urandom(8), "big") % 10**DIGITS)
        self._is_used = False
        self._wrong_tries = 0
        self._end = time.ticks_add(time.ticks_ms(), LIFETIME_S * 1000)
        # Ticks wrap within days, so they alone would bring an old code back.
        self._life = asyncio.create_task(_live())

    @property
    def seconds_left(self) -> int:
        left_ms = 0 if self._life.done() else time.ticks_diff(self._end, time.ticks_ms())
        return max(0, left_ms + 999) // 1000

    @property
    def state(self) -> str:
        if self._is_used:
            return "used"
        if self._wrong_tries >= MAX_WRONG_TRIES:
            return "locked"
        return "open" if self.seconds_left else "expired"

    def redeem(self, typed: str) -> bool:
        """True at most once."""
        digits = digits_in(typed)
        if not digits or self.state != "open":
            return False
        self._is_used = digits == self.digits
        self._wrong_tries += not self._is_used
        return self._is_used


async def _live() -> None:
    await asyncio.sleep(LIFETIME_S)
