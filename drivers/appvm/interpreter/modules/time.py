"""`time`, as an app sees it. Seconds are whole and count from 1970: a float would round them."""

import _host
from claw import _Service  # type: ignore[attr-defined]

_TICKS_PERIOD = 1 << 30
DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
MONTHS = "January February March April May June July August September October November December"

_clock = _Service("time")
ticks_ms = _host.ticks_ms
time = _clock.now
sleep_ms = _clock.sleep_ms
mktime = _clock.mktime
_began_ms = ticks_ms()


def localtime(seconds: int | None = None) -> tuple[int, ...]:
    return tuple(_clock.localtime(seconds))


def gmtime(seconds: int | None = None) -> tuple[int, ...]:
    return tuple(_clock.gmtime(seconds))


def strftime(format: str, fields: tuple[int, ...] | None = None) -> str:
    year, month, day, hour, minute, second, weekday, day_of_year = (fields or localtime())[:8]
    numbers = (year % 100, month, day, hour, (hour - 1) % 12 + 1, minute, second)
    codes = {code: f"{number:02}" for code, number in zip("ymdHIMS", numbers)}
    codes["A"], codes["B"] = DAYS.split()[weekday], MONTHS.split()[month - 1]
    codes["a"], codes["b"], codes["p"] = codes["A"][:3], codes["B"][:3], "PM" if hour > 11 else "AM"
    codes["Y"], codes["j"], codes["%"] = str(year), f"{day_of_year:03}", "%"
    codes["e"], codes["u"], codes["w"] = f"{day:2}", str(weekday + 1), str((weekday + 1) % 7)
    codes["F"], codes["T"] = f"{year}-{month:02}-{day:02}", f"{hour:02}:{minute:02}:{second:02}"
    text = ""
    while "%" in format:
        before, _, after = format.partition("%")
        code = after.lstrip("-")[:1]
        if code not in codes:
            raise ValueError("strftime has no %" + code)
        value = str(int(codes[code])) if after[0] == "-" else codes[code]
        text, format = text + before + value, after.lstrip("-")[1:]
    return text + format


def monotonic() -> float:
    """Counts from the import, so that a float keeps the milliseconds for hours."""
    return (ticks_ms() - _began_ms) % _TICKS_PERIOD / 1000


perf_counter = monotonic


def sleep(seconds: float) -> None:
    sleep_ms(seconds * 1000)


def ticks_add(ticks: int, delta: int) -> int:
    return (ticks + delta) % _TICKS_PERIOD


def ticks_diff(later: int, earlier: int) -> int:
    half = _TICKS_PERIOD // 2
    return (later - earlier + half) % _TICKS_PERIOD - half
