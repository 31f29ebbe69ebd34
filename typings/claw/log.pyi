from typing import Any, Mapping, TypedDict

class _Series(TypedDict):
    values: list[float]
    times: list[int]
    count: int
    min: float | None
    max: float | None
    mean: float | None

def append(name: str, values: Mapping[str, float | str | None]) -> int: ...
def series(
    name: str, column: str, start: int = -86400, end: int = 0, points: int = 200, pick: str = "mean"
) -> _Series: ...
def last(name: str, count: int = 1) -> list[dict[str, Any]]: ...
