"""The averages and spreads of Python's `statistics`."""

from math import sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

StatisticsError = ValueError


def fmean(data: Any) -> Any:
    values = _some(data)
    return sum(values) / len(values)


def mean(data: Any) -> Any:
    values = _some(data)
    return _ratio(sum(values), len(values))


def median(data: Any) -> Any:
    values = sorted(_some(data))
    middle = len(values) // 2
    return values[middle] if len(values) % 2 else (values[middle - 1] + values[middle]) / 2


def mode(data: Any) -> Any:
    values = _some(data)
    return max(values, key=values.count)


def pvariance(data: Any) -> Any:
    return _spread(_some(data), 0)


def variance(data: Any) -> Any:
    return _spread(_some(data, 2), 1)


def pstdev(data: Any) -> float:
    return sqrt(pvariance(data))


def stdev(data: Any) -> float:
    return sqrt(variance(data))


def _spread(values: list[Any], lost: int) -> Any:
    count, total = len(values), sum(values)
    squares = sum([(count * value - total) ** 2 for value in values])
    return _ratio(squares, count * count * (count - lost))


def _ratio(total: Any, count: int) -> Any:
    return total // count if isinstance(total, int) and not total % count else total / count


def _some(data: Any, least: int = 1) -> list[Any]:
    values = list(data)
    if len(values) < least:
        raise ValueError(f"it takes at least {least} data points")
    return values
