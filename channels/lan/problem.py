"""A request that is refused."""

from system.errors import Failure


class Problem(Failure):
    """Becomes the status, and the JSON object {"err": code, "detail": detail}."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.status = status
