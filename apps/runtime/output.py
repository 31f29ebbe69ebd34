"""The latest of what a run has printed."""

MAX_BYTES = 2048


class Output:
    """A ring of printed text."""

    def __init__(self) -> None:
        self.total = 0  # Bytes ever printed.
        self._tail = b""

    @property
    def text(self) -> str:
        return self.since(0)[0]

    def add(self, text: str) -> None:
        data = text.encode()
        self.total += len(data)
        self._tail = (self._tail + data)[-MAX_BYTES:]

    def since(self, seq: int) -> tuple[str, int]:
        """What is left of the text after `seq`, and the `seq` to pass next time."""
        start = max(0, len(self._tail) - (self.total - seq))
        while start < len(self._tail) and self._tail[start] & 0xC0 == 0x80:
            start += 1
        return self._tail[start:].decode(), self.total
