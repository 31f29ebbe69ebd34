"""A rate limit that refuses."""

from typing import Callable

_MAX_SPENDERS = 128  # Past it, the one whose credit is fullest is forgotten.


class Allowance:
    """For each spender, `burst` uses at once, and then one in every `every_s`."""

    def __init__(self, burst: int, every_s: int, uptime_s: Callable[[], int]) -> None:
        self._slack_s = (burst - 1) * every_s
        self._every_s = every_s
        self._uptime_s = uptime_s
        self._full_at: dict[object, int] = {}

    def take(self, spender: object) -> bool:
        now_s = self._uptime_s()
        full_at = max(now_s, self._full_at.get(spender, 0))
        if full_at - now_s > self._slack_s:
            return False
        if spender not in self._full_at and len(self._full_at) == _MAX_SPENDERS:
            del self._full_at[min(self._full_at, key=lambda each: self._full_at[each])]
        self._full_at[spender] = full_at + self._every_s
        return True
