"""MicroPython's `math`, with more of Python's functions. claw.py puts it in that one's place."""

from math import *  # noqa: F403
from math import sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def hypot(*sides: float) -> float:  # type: ignore[no-redef]
    return sqrt(sum(side * side for side in sides))


def gcd(a: int, b: int) -> int:  # type: ignore[no-redef]
    while b:
        a, b = b, a % b
    return abs(a)


def lcm(a: int, b: int) -> int:  # type: ignore[no-redef]
    return abs(a * b) // (gcd(a, b) or 1)


def comb(n: int, k: int) -> int:  # type: ignore[no-redef]
    ways = 1
    for taken in range(k):
        ways = ways * (n - taken) // (taken + 1)
    return ways


def prod(factors: Any) -> Any:  # type: ignore[no-redef]
    product = 1
    for factor in factors:
        product *= factor
    return product


def isqrt(n: int) -> int:  # type: ignore[no-redef]
    if n < 0:
        raise ValueError("math domain error")
    root = n
    while root * root > n:
        root = (root + n // root) // 2
    return root


def dist(p: Any, q: Any) -> float:  # type: ignore[no-redef]
    return hypot(*[a - b for a, b in zip(p, q)])
