"""Unix seconds to and from calendar fields. The only module that knows the port's epoch."""

import time

DAY_S = 86400
_EPOCH_S = 946_684_800 if time.gmtime(0)[0] == 2000 else 0
# The calendar repeats in these years until 2100. A 32-bit `gmtime` may overflow from 2068.
_CYCLE_YEARS, _CYCLE_S = 28, 10_227 * DAY_S


def now() -> int:
    return int(time.time()) + _EPOCH_S


def fields(moment: int) -> tuple[int, ...]:
    """Year, month, day, hour, minute, second and weekday (Monday is 0). For 2000 to 2099."""
    cycles, rest_s = divmod(max(0, moment - _EPOCH_S), _CYCLE_S)
    found = time.gmtime(rest_s)
    return (found[0] + cycles * _CYCLE_YEARS,) + found[1:7]


def seconds(
    year: int, month: int, day: int, hour: int = 0, minute: int = 0, second: int = 0
) -> int:
    return int(time.mktime((year, month, day, hour, minute, second, 0, 0))) + _EPOCH_S
