"""The rules of falling blocks. They know no screen, so plain Python can test them."""

import random

COLUMNS, ROWS = 10, 20
EMPTY = "." * COLUMNS
POINTS = (0, 100, 300, 500, 800)  # For so many lines at once, on the first level.
# The side of the square that each shape turns in, and its cells in that square.
SHAPES = {
    "I": (4, ((0, 1), (1, 1), (2, 1), (3, 1))),
    "J": (3, ((0, 0), (0, 1), (1, 1), (2, 1))),
    "L": (3, ((2, 0), (0, 1), (1, 1), (2, 1))),
    "O": (2, ((0, 0), (1, 0), (0, 1), (1, 1))),
    "S": (3, ((1, 0), (2, 0), (0, 1), (1, 1))),
    "T": (3, ((1, 0), (0, 1), (1, 1), (2, 1))),
    "Z": (3, ((0, 0), (1, 0), (1, 1), (2, 1))),
}


class Game:
    """`rows` are strings, top first. `queue` has the falling shape, and those to come."""

    def __init__(
        self, rows: list[str] | None = None, queue: str = "", score: int = 0, lines: int = 0
    ) -> None:
        self.rows = rows or [EMPTY] * ROWS
        self.queue, self.score, self.lines = queue, score, lines
        self._x = self._y = self._turns = 0
        self._enter()

    def saved(self) -> dict[str, object]:
        return {"rows": self.rows, "queue": self.queue, "score": self.score, "lines": self.lines}

    @property
    def level(self) -> int:
        return 1 + self.lines // 10

    @property
    def fall_ms(self) -> int:
        return max(100, 870 - 70 * self.level)

    def cells(self, dx: int = 0, dy: int = 0, turns: int = 0) -> list[tuple[int, int]]:
        side, shape = SHAPES[self.queue[0]]
        cells = list(shape)
        for _ in range((self._turns + turns) % 4):
            cells = [(side - 1 - y, x) for x, y in cells]
        return [(self._x + dx + x, self._y + dy + y) for x, y in cells]

    def move(self, dx: int = 0, dy: int = 0, turns: int = 0) -> bool:
        """False if there is no room."""
        if not self._fits(dx, dy, turns):
            return False
        self._x, self._y, self._turns = self._x + dx, self._y + dy, self._turns + turns
        return True

    def turn(self) -> bool:
        """Beside a wall, the piece steps aside to turn."""
        return any(self.move(dx, turns=1) for dx in (0, -1, 1, -2, 2))

    def room_below(self) -> int:
        rows = 0
        while self._fits(0, rows + 1):
            rows += 1
        return rows

    def land(self) -> int:
        """Fixes the piece where it is, brings the next, and gives the lines that it cleared."""
        for x, y in self.cells():
            self.rows[y] = self.rows[y][:x] + self.queue[0] + self.rows[y][x + 1 :]
        kept = [row for row in self.rows if "." in row]
        cleared = ROWS - len(kept)
        self.rows = [EMPTY] * cleared + kept
        self.score += POINTS[cleared] * self.level
        self.lines += cleared
        self.queue = self.queue[1:]
        self._enter()
        return cleared

    def _enter(self) -> None:
        if len(self.queue) < 2:  # All seven come before any comes again.
            self.queue += "".join(random.sample(list(SHAPES), len(SHAPES)))
        self._x, self._y, self._turns = (COLUMNS - SHAPES[self.queue[0]][0]) // 2, 0, 0
        self.is_over = not self._fits()

    def _fits(self, dx: int = 0, dy: int = 0, turns: int = 0) -> bool:
        return all(
            0 <= x < COLUMNS and y < ROWS and self.rows[y][x] == "."
            for x, y in self.cells(dx, dy, turns)
        )
