"""A game as draw operations. Each keeps its place in the list, so only what moved is redrawn."""

from rules import COLUMNS, ROWS, SHAPES, Game

CELL = 48
WIDTH, HEIGHT = COLUMNS * CELL, ROWS * CELL
PREVIEW_CELL = 36
COLORS = {
    "I": 0x4AD7E7,
    "J": 0x6B7BFF,
    "L": 0xFF9A42,
    "O": 0xFFCB42,
    "S": 0x4AD794,
    "T": 0xC58AFF,
    "Z": 0xFF7973,
}


def well(game: Game, has_photo: bool, message: str) -> list[tuple[object, ...]]:
    corners = [(1, 1), (WIDTH - 1, 1), (WIDTH - 1, HEIGHT - 1), (1, HEIGHT - 1)]
    ops: list[tuple[object, ...]] = []
    if not has_photo:
        ops.append(("rect", 0, 0, WIDTH, HEIGHT, "color.surface"))
    ops += [("line",) + corners[n - 1] + corners[n] + ("color.muted",) for n in range(4)]
    ops += [_block(x, y, "color.border") for x, y in game.cells(dy=game.room_below())]
    ops += [_block(x, y, COLORS[game.queue[0]]) for x, y in game.cells()]
    for y in reversed(range(ROWS)):
        ops += [_block(x, y, COLORS[shape]) for x, shape in enumerate(game.rows[y]) if shape != "."]
    if message:
        ops.append(("rect", 40, 330, WIDTH - 80, 220, "color.background", 30))
        ops.append(("text", WIDTH // 2, 390, message, "color.text", "title"))
        for y, hint in ((460, "Drag to move, tap to turn,"), (496, "hold to drop")):
            ops.append(("text", WIDTH // 2, y, hint, "color.muted", "small"))
    return ops


def preview(shape: str) -> list[tuple[object, ...]]:
    return [_block(x, y, COLORS[shape], PREVIEW_CELL) for x, y in SHAPES[shape][1]]


def _block(x: int, y: int, color: int | str, cell: int = CELL) -> tuple[object, ...]:
    return ("rect", x * cell + 2, y * cell + 2, cell - 4, cell - 4, color, 6)
