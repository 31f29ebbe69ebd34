"""Touch and keys. Both are queued, so a busy firmware misses no tap and no letter."""

from collections import deque
from collections.abc import Callable, Sequence

from tabclaw.errors import UserError
from tabclaw.sim.frame import HEIGHT, WIDTH
from tabclaw.sim.hardware.part import Part, call

MAX_WAITING_KEYS = 32_768
MAX_WAITING_TOUCHES = 1024
NAMED_KEYS = frozenset(
    ["Enter", "Backspace", "Delete", "Escape", "Tab", "Shift+Tab", "Home", "End"]
    + ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]
)

# A mouse reports faster than the firmware reads. Past this backlog, a drag skips ahead.
_MAX_WAITING_MOVES = 3
_MAX_SCROLL_PX = 100_000

Point = tuple[int, int]
Wheel = tuple[int, int, int]  # Where it was turned, and by how many pixels downwards.


class Touch(Part):
    def __init__(self) -> None:
        super().__init__()
        self.on_news: Callable[[], None] = lambda: None  # While something waits to be read.
        self._waiting: deque[Point | None] = deque(maxlen=MAX_WAITING_TOUCHES)
        self._point: Point | None = None

    def reset(self) -> None:
        self._waiting.clear()
        self._point = None

    def press(self, x: int, y: int) -> None:
        """Puts the finger down, or moves it."""
        point = min(max(x, 0), WIDTH - 1), min(max(y, 0), HEIGHT - 1)
        with self.lock:
            latest = list(self._waiting)[-_MAX_WAITING_MOVES:]
            if len(latest) == _MAX_WAITING_MOVES and None not in latest:
                self._waiting.pop()
            self._waiting.append(point)
        self.on_news()

    def release(self) -> None:
        with self.lock:
            self._waiting.append(None)
        self.on_news()

    @call
    def read(self) -> Point | None:
        if self._waiting:
            self._point = self._waiting.popleft()
        if self._waiting:
            self.on_news()
        return self._point


class Keyboard(Part):
    def __init__(self, interrupt: Callable[[], None]) -> None:
        super().__init__()
        self._interrupt = interrupt
        self._waiting: deque[str | Wheel] = deque()

    def reset(self) -> None:
        self._waiting.clear()

    @property
    def has_unread(self) -> bool:
        return bool(self._waiting)

    def type(self, text: str) -> None:
        """A line break in `text` is a character, not the Enter key, so a paste sends nothing."""
        text = "\n".join(text.replace("\r\n", "\n").split("\r")).replace("\t", "    ")
        self._add(list(text.encode(errors="replace").decode()))

    def press(self, name: str) -> None:
        if name not in NAMED_KEYS:
            raise UserError(f"The keyboard has no key named {name!r}.")
        self._add([name])

    def scroll(self, x: int, y: int, down_px: int) -> None:
        """Turns the mouse wheel. Turns that the firmware has yet to read add up."""
        x, y = (min(max(each, 0), HEIGHT) for each in (x, y))  # The picture may be turned.
        with self.lock:
            last = self._waiting[-1] if self._waiting else ""
            if isinstance(last, tuple) and last[:2] == (x, y):
                down_px += last[2]
                self._waiting.pop()
        self._add([(x, y, min(max(down_px, -_MAX_SCROLL_PX), _MAX_SCROLL_PX))])

    @call
    def read(self) -> str | Wheel | None:
        return self._waiting.popleft() if self._waiting else None

    def _add(self, keys: Sequence[str | Wheel]) -> None:
        with self.lock:
            if len(self._waiting) + len(keys) > MAX_WAITING_KEYS:
                raise UserError(f"The keyboard holds at most {MAX_WAITING_KEYS:,} characters.")
            self._waiting.extend(keys)
        self._interrupt()
