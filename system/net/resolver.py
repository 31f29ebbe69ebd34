"""DNS that leaves the event loop free: `getaddrinfo` blocks, so it runs on a thread."""

import _thread
import asyncio
import socket
import time
from typing import TYPE_CHECKING, Any, Callable, Sequence

from system.net.deadline import Deadline
from system.net.errors import NetError

if TYPE_CHECKING:
    Address = tuple[str, int] | bytes  # The ESP32's form, or the Unix port's.
    LookUp = Callable[[str, int, int, int], Sequence[tuple[int, int, int, str, Any]]]

TIMEOUT_MS = 20_000
CACHE_MS = 5 * 60_000
MAX_CACHED_NAMES = 16
MAX_THREADS = 3
_LONGEST_POLL_MS = 25


class _Lookup:
    """One question, shared by all who ask it. A thread cannot be stopped, so it outlives them."""

    def __init__(self, getaddrinfo: LookUp, host: str, port: int) -> None:
        self.addresses: list[Address] = []
        self.is_done = False
        self._started = time.ticks_ms()
        try:
            _thread.start_new_thread(self._ask, (getaddrinfo, host, port))
        except OSError:
            raise NetError("dns", f"The device has too little memory free to look up {host}.")

    def _ask(self, getaddrinfo: LookUp, host: str, port: int) -> None:
        try:
            found = getaddrinfo(host, port, socket.AF_INET, socket.SOCK_STREAM)
            self.addresses = [entry[-1] for entry in found]
        except OSError:
            pass  # No addresses is the answer.
        finally:
            self.is_done = True

    def age_ms(self) -> int:
        return abs(time.ticks_diff(time.ticks_ms(), self._started))

    def is_spent(self) -> bool:
        return self.is_done and (not self.addresses or self.age_ms() > CACHE_MS)


class Resolver:
    def __init__(self, getaddrinfo: LookUp) -> None:
        self._getaddrinfo = getaddrinfo
        self._lookups: dict[tuple[str, int], _Lookup] = {}

    async def resolve(self, host: str, port: int, timeout_ms: int = TIMEOUT_MS) -> Address:
        """An IPv4 address, in the form that this port's sockets take."""
        deadline = Deadline(timeout_ms)
        lookup = self._lookup(host, port)
        pause_ms = 1
        while not (lookup and lookup.is_done):
            if not deadline.left_ms():
                raise NetError("dns", f"Looking up {host} took too long.")
            await asyncio.sleep_ms(pause_ms)
            pause_ms = min(2 * pause_ms, _LONGEST_POLL_MS)
            lookup = lookup or self._lookup(host, port)
        if not lookup.addresses:
            raise NetError("dns", f"The name {host} could not be found.")
        return lookup.addresses[0]

    def forget(self, host: str, port: int, address: Address) -> None:
        """`address` did not answer: offer the name's next one, or look it up again."""
        lookup = self._lookups.get((host, port))
        if lookup and address in lookup.addresses:
            lookup.addresses.remove(address)

    def _lookup(self, host: str, port: int) -> _Lookup | None:
        """The cached, running or newly started lookup; None while every thread is taken."""
        lookups = self._lookups
        lookup = lookups.get((host, port))
        if lookup and not lookup.is_spent():
            return lookup
        done = [key for key in lookups if lookups[key].is_done]
        if len(lookups) - len(done) >= MAX_THREADS:
            return None
        if len(lookups) >= MAX_CACHED_NAMES:
            del lookups[max(done, key=lambda key: lookups[key].age_ms())]
        lookup = lookups[host, port] = _Lookup(self._getaddrinfo, host, port)
        return lookup
