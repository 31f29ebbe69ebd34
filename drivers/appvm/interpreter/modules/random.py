"""Python's `random`. It is not for secrets."""

import math

import _chance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterable


def seed(start: Any = None) -> None:
    if start is not None:
        _chance.seed(start if isinstance(start, int) else hash(start))


def random() -> float:
    return _chance.bits() / 0x1000000


def getrandbits(count: int) -> int:
    bits = 0
    for _ in range(0, count, 24):
        bits = bits << 24 | _chance.bits()
    return bits >> (-count % 24)


def randrange(start: int, stop: int | None = None, step: int = 1) -> int:
    if stop is None:
        start, stop = 0, start
    count = -((start - stop) // step)
    if count <= 0:
        raise ValueError("empty range")
    # With bits to spare, so that the remainder is as good as even.
    bits = _chance.bits() if count < 0x10000 else getrandbits(len(bin(count)) + 8)
    return start + step * (bits % count)


def randint(low: int, high: int) -> int:
    return randrange(low, high + 1)


def choice(items: Any) -> Any:
    return items[randrange(len(items) or 1)]


def uniform(low: float, high: float) -> float:
    return low + (high - low) * random()


def shuffle(items: list[Any]) -> None:
    for last in range(len(items) - 1, 0, -1):
        other = randrange(last + 1)
        items[last], items[other] = items[other], items[last]


def sample(population: Iterable[Any], k: int) -> list[Any]:
    pool = list(population)
    if not 0 <= k <= len(pool):
        raise ValueError("sample larger than population or is negative")
    return [pool.pop(randrange(len(pool))) for _ in range(k)]


def choices(population: Any, weights: Any = None, *, k: int = 1) -> list[Any]:
    if weights is None:
        return [choice(population) for _ in range(k)]
    likely = [(item, weight) for item, weight in zip(population, weights) if weight > 0]
    return [_weighted(likely, random() * sum(weights)) for _ in range(k)]


def gauss(mu: float = 0, sigma: float = 1) -> float:
    return mu + sigma * math.sqrt(-2 * math.log(1 - random())) * math.cos(math.tau * random())


def _weighted(likely: list[tuple[Any, float]], point: float) -> Any:
    for item, weight in likely:
        point -= weight
        if point < 0:
            return item
    return likely[-1][0]  # Rounding has left a little over.
