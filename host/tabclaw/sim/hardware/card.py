"""The microSD slot. The card's sectors are in card.img, which the firmware maps itself."""

import errno

from tabclaw.sim.hardware.part import Part, Refusal, wire_call


class CardSlot(Part):
    """A card that has just gone in ignores reads and writes until it is started."""

    def __init__(self) -> None:
        super().__init__()
        self.is_in = True
        self.writes = 0
        self._is_started = False
        self._pulled_at: int | None = None

    def reset(self) -> None:
        self._is_started = False

    def set_in(self, is_in: bool) -> None:
        with self.lock:
            self._is_started &= is_in
            self._pulled_at = None
            self.is_in = is_in

    def pull_after(self, writes: int) -> None:
        """Lets that many more writes through, and pulls the card at the next."""
        with self.lock:
            self._pulled_at = self.writes + writes

    @wire_call
    def start(self, request: bytes) -> None:
        self._is_started = self.is_in
        self.read(request)

    @wire_call
    def read(self, request: bytes) -> None:
        if not self._is_started:
            raise Refusal(errno.ETIMEDOUT)

    @wire_call
    def write(self, request: bytes) -> None:
        if self.writes == self._pulled_at:
            self.set_in(False)
        self.read(request)
        self.writes += 1
