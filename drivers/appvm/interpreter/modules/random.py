"""MicroPython's `random`, with the functions that games expect and that it lacks."""

import math

from urandom import choice, getrandbits, randint, random, randrange, seed, uniform  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterable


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
