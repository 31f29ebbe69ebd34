"""Python's `heapq`. MicroPython's own, in C, trusts a list that `__lt__` may have changed."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def heappush(heap: list[Any], item: Any) -> None:
    at = len(heap)
    heap.append(item)
    while at and item < heap[(parent := (at - 1) // 2)]:
        heap[at], heap[parent], at = heap[parent], item, parent


def heappop(heap: list[Any]) -> Any:
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


def heapreplace(heap: list[Any], item: Any) -> Any:
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


def heappushpop(heap: list[Any], item: Any) -> Any:
    return heapreplace(heap, item) if heap and heap[0] < item else item


def heapify(heap: list[Any]) -> None:
    for at in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, at)


def nsmallest(n: int, items: Any, key: Any = None) -> list[Any]:
    return sorted(items, key=key)[: max(0, n)]


def nlargest(n: int, items: Any, key: Any = None) -> list[Any]:
    return sorted(items, key=key, reverse=True)[: max(0, n)]


def merge(*sources: Any, key: Any = None, reverse: bool = False) -> Any:
    return iter(sorted([item for each in sources for item in each], key=key, reverse=reverse))


def _sink(heap: list[Any], at: int) -> None:
    while (child := 2 * at + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        if not heap[child] < heap[at]:
            return
        heap[at], heap[child], at = heap[child], heap[at], child
