# title: 2048
# version: 1.0
# icon: dice
# color: #C9571B
"""Swipe to slide the tiles. Equal tiles that meet add up."""

import random

import claw
from claw import ui

SIZE = 4
GAP = 16
TILE = (ui.WIDTH - GAP * (SIZE + 1)) // SIZE
# For 2, 4, 8 and so on: all light enough for dark text.
COLORS = (0xEFE6DA, 0xF0DDB5, 0xF7B878, 0xF79A62, 0xF7836B, 0xF76E8A)
COLORS_HIGH = (0xC9A2FF, 0x9CAEFF, 0x6CC7F5, 0x4AD7B5, 0xFFCB42)


def slide(line: list[int]) -> tuple[list[int], int]:
    """The line pushed to its start, and the points that this scores."""
    tiles = [tile for tile in line if tile]
    merged, points = [], 0
    while tiles:
        tile = tiles.pop(0)
        if tiles and tiles[0] == tile:
            tile += tiles.pop(0)
            points += tile
        merged.append(tile)
    return merged + [0] * (SIZE - len(merged)), points


def moved(cells: list[int], direction: str) -> tuple[list[int], int]:
    after, points = list(cells), 0
    for lane in range(SIZE):
        is_across = direction in ("left", "right")
        places = [lane * SIZE + i if is_across else i * SIZE + lane for i in range(SIZE)]
        if direction in ("right", "down"):
            places.reverse()
        line, scored = slide([cells[place] for place in places])
        points += scored
        for place, tile in zip(places, line):
            after[place] = tile
    return after, points


def with_new_tile(cells: list[int]) -> list[int]:
    place = random.choice([place for place, tile in enumerate(cells) if not tile])
    return cells[:place] + [4 if random.random() < 0.1 else 2] + cells[place + 1 :]


def stat(parent: int, caption: str) -> int:
    card = ui.column(parent=parent, w=200, bg="color.surface", radius=22, pad=14, gap=0)
    ui.label(caption, role="small", align="center", color="color.muted", parent=card)
    return ui.label("0", role="heading", align="center", parent=card, name=caption.lower())


def draw_board(cells: list[int]) -> None:
    palette = COLORS + COLORS_HIGH
    ops: list[tuple[object, ...]] = []
    for place, tile in enumerate(cells):
        x, y = (GAP + step * (TILE + GAP) for step in (place % SIZE, place // SIZE))
        rank = min(len(bin(tile)) - len("0b10"), len(palette) - 1)
        ops.append(
            ("rect", x, y, TILE, TILE, palette[rank] if tile else "color.surface_raised", 22)
        )
        role, middle = "title" if tile < 10_000 else "heading", TILE // 2
        ops.append(("text", x + middle, y + middle, str(tile or ""), "color.background", role))
    ui.draw("board", ops)


def show(cells: list[int], score: int) -> None:
    best = max(score, claw.state.get("best", 0))
    claw.state.set("game", [cells, score])
    claw.state.set("best", best)
    ui.set_text("score", str(score))
    ui.set_text("best", str(best))
    draw_board(cells)
    if all(moved(cells, way)[0] == cells for way in ("left", "right", "up", "down")):
        ui.set_text("hint", "No moves left")
    else:
        ui.set_text("hint", "You made 2048! Keep going" if max(cells) >= 2048 else "Swipe to play")


def on_swipe(direction: str) -> None:
    cells, score = claw.state.get("game")
    after, points = moved(cells, direction)
    if after != cells:
        show(with_new_tile(after), score + points)


def new_game() -> None:
    show(with_new_tile(with_new_tile([0] * SIZE * SIZE)), 0)


header = ui.row(h=170)
ui.label("2048", role="title", color="color.warning", parent=header, grow=1)
stat(header, "Score")
stat(header, "Best")
ui.canvas(ui.WIDTH, ui.WIDTH, bg="color.surface", radius=30, name="board")
below = ui.column(justify="center", grow=1)
ui.label("", align="center", color="color.muted", parent=below, name="hint")
ui.button("New game", on_tap=new_game, kind="secondary", name="new")
ui.on_swipe(on_swipe)

if claw.state.get("game"):
    show(*claw.state.get("game"))
else:
    new_game()
claw.run()
