"""Sorting for long lists. MicroPython's own takes quadratic time over one that is in order."""

import heapq
from typing import TYPE_CHECKING, Iterable, TypeVar

if TYPE_CHECKING:
    from _typeshed import SupportsRichComparison

    Item = TypeVar("Item", bound=SupportsRichComparison)


def ascending(items: Iterable[Item]) -> list[Item]:
    heap = list(items)
    heapq.heapify(heap)
    return [heapq.heappop(heap) for _ in range(len(heap))]
