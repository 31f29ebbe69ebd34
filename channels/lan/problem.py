"""A request that is refused."""

from system.errors import Failure


class Problem(Failure):
    """A failure with its HTTP status. The body is {"err": code, "detail": detail}."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.status = status


def not_found() -> Problem:
    return Problem(404, "not_found", "There is nothing at that address.")
