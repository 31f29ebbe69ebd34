"""What is remembered of a service's failure, from one turn to the next."""

import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agent.providers.errors import ModelError
    from agent.providers.service import ModelService

MAX_REST_MS = 3_600_000


class Outage:
    """While it `is_slow`, no turn waits for the service, and at most one probe is under way."""

    def __init__(self, service: ModelService, error: ModelError, is_slow: bool) -> None:
        self.service = service
        self.error = error
        self.is_slow = is_slow
        self.is_probed = False
        self._since = time.ticks_ms()

    @property
    def rest_ms(self) -> int:
        """What is left of the time that the service asked to be left alone for."""
        passed_ms = time.ticks_diff(time.ticks_ms(), self._since)
        left_ms = min(self.error.wait_ms or 0, MAX_REST_MS) - passed_ms
        return max(0, left_ms) if passed_ms >= 0 else 0  # After days, the ticks have wrapped.
