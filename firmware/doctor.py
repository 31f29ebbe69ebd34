"""The checks behind `tabclaw doctor`. Each feature adds those for its own parts."""

import asyncio
from typing import Awaitable, Callable

from drivers.devices import Unavailable, unavailable
from system import log
from system.errors import Failure

CHECK_TIMEOUT_MS = 10_000


class Skipped(Failure):
    """The part cannot be tested as things stand."""

    def __init__(self, sentence: str) -> None:
        super().__init__("skipped", sentence)


class Doctor:
    def __init__(self) -> None:
        self.names: list[str] = []
        self._checks: dict[str, Callable[[], Awaitable[str]]] = {}

    def add(self, name: str, check: Callable[[], Awaitable[str]]) -> None:
        """`check` gives a line fit to paste in public, or raises Unavailable, OSError, Skipped."""
        self.names.append(name)
        self._checks[name] = check

    async def examine(self, name: str) -> tuple[str, str]:
        """The verdict (ok, skipped or failed), and what was found."""
        try:
            return "ok", await asyncio.wait_for_ms(self._checks[name](), CHECK_TIMEOUT_MS)
        except Skipped as reason:
            return "skipped", str(reason)
        except Unavailable as reason:
            return "failed", str(reason)
        except asyncio.TimeoutError:
            return "failed", f"No result within {CHECK_TIMEOUT_MS // 1000} s."
        except OSError as error:
            return "failed", str(unavailable("part", error))
        except Exception as error:
            log.exception(f"the check of {name} failed", error)
            return "failed", f"The check hit a fault ({type(error).__name__}). The log has more."
