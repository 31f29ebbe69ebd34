"""Python's `itertools`."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def count(start: Any = 0, step: Any = 1) -> Any:
    while True:
        yield start
        start += step


def cycle(items: Any) -> Any:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def repeat(item: Any, times: int | None = None) -> Any:
    return (item for _ in (count() if times is None else range(times)))


class chain:
    def __new__(cls, *sources: Any) -> Any:
        return cls.from_iterable(sources)

    @staticmethod
    def from_iterable(sources: Any) -> Any:
        return (item for source in sources for item in source)


def islice(items: Any, *limits: Any) -> Any:
    start, stop, step = ((0,) + limits + (1,) if len(limits) == 1 else limits + (1,))[:3]
    start = start or 0
    for index, item in zip(count() if stop is None else range(stop), items):
        if index >= start and (index - start) % (step or 1) == 0:
            yield item


def accumulate(items: Any, func: Any = None, *, initial: Any = None) -> Any:
    total = None
    for index, item in enumerate(items if initial is None else chain([initial], items)):
        total = item if not index else func(total, item) if func else total + item
        yield total


def takewhile(holds: Any, items: Any) -> Any:
    for item in items:
        if not holds(item):
            return
        yield item


def dropwhile(holds: Any, items: Any) -> Any:
    is_dropping = True
    for item in items:
        is_dropping = is_dropping and holds(item)
        if not is_dropping:
            yield item


def filterfalse(holds: Any, items: Any) -> Any:
    return (item for item in items if not (holds or bool)(item))


def compress(items: Any, chosen: Any) -> Any:
    return (item for item, is_chosen in zip(items, chosen) if is_chosen)


def starmap(function: Any, rows: Any) -> Any:
    return (function(*row) for row in rows)


def pairwise(items: Any) -> Any:
    first, second = tee(items)
    return zip(first, islice(second, 1, None))


def batched(items: Any, n: int) -> Any:
    source = iter(items)
    while batch := tuple(islice(source, n)):
        yield batch


def tee(items: Any, n: int = 2) -> Any:
    source = iter(items)

    def follow(link: Any) -> Any:
        while True:
            if not link:
                for item in islice(source, 1):
                    link += [item, []]
            if not link:
                return
            item, link = link
            yield item

    first: list[Any] = []
    return tuple([follow(first) for _ in range(n)])


def groupby(items: Any, key: Any = None) -> Any:
    """Each group is read whole before it is given."""
    last = None
    group: list[Any] = []
    for item in items:
        name = key(item) if key else item
        if group and name != last:
            yield last, iter(group)
            group = []
        last = name
        group.append(item)
    if group:
        yield last, iter(group)


def zip_longest(*sources: Any, fillvalue: Any = None) -> Any:
    readers, ended = [iter(source) for source in sources], object()
    while True:
        row = [next(reader, ended) for reader in readers]
        if all(item is ended for item in row):
            return
        yield tuple([fillvalue if item is ended else item for item in row])


def product(*sources: Any, repeat: int = 1) -> Any:
    pools = [list(source) for source in sources] * repeat

    def rows(start: Any) -> Any:
        if len(start) == len(pools):
            yield start
        else:
            for item in pools[len(start)]:
                yield from rows(start + (item,))

    return rows(())


def permutations(items: Any, r: int | None = None) -> Any:
    pool = list(items)
    return _picks(pool, len(pool) if r is None else r, lambda left, at: left[:at] + left[at + 1 :])


def combinations(items: Any, r: int) -> Any:
    return _picks(list(items), r, lambda left, at: left[at + 1 :])


def combinations_with_replacement(items: Any, r: int) -> Any:
    return _picks(list(items), r, lambda left, at: left[at:])


def _picks(pool: list[Any], wanted: int, after: Any) -> Any:
    if not wanted:
        yield ()
        return
    for at, item in enumerate(pool):
        for rest in _picks(after(pool, at), wanted - 1, after):
            yield (item,) + rest
