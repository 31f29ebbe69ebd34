# title: Blocks
# version: 1.0
# icon: gamepad
# color: #7B4BD6
# permissions: card
import claw
import drawing
from claw import audio, ui
from rules import Game

REPEAT_AFTER_MS, REPEAT_EVERY_MS = 220, 70
GAME_OVER = [(392, 160), (330, 160), (262, 160), (196, 400)]

game = Game(**claw.state.get("game", {}))
photo: str | None = None
fall_timer: int | None = None
repeat_timer: int | None = None
dragged = [0, 0]  # What the finger has moved, and the piece has not yet.


def draw() -> None:
    message = "" if fall_timer else "Game over" if game.is_over else "Blocks"
    ui.draw("well", drawing.well(game, bool(photo), message))


def show_figures() -> int:
    ui.draw("next", drawing.preview(game.queue[1]))
    best: int = max(game.score, claw.state.get("best", 0))
    for name, value in (("score", game.score), ("lines", game.lines), ("best", best)):
        ui.set_text(name, value)
    return best


def set_running(is_running: bool) -> None:
    global fall_timer
    ui.cancel(fall_timer)
    fall_timer = ui.every(game.fall_ms, fall) if is_running else None
    ui.set_text("play", "Pause" if is_running else "Again" if game.is_over else "Play")
    draw()


def play_or_pause() -> None:
    global game
    if game.is_over:
        game = Game()
        show_figures()
    set_running(not fall_timer)


def land() -> None:
    cleared = game.land()
    let_go()  # Or a button that is still held would carry the next piece off too.
    if game.is_over:
        audio.melody(GAME_OVER)
    else:
        audio.play("sounds/clear.wav" if cleared else "sounds/land.wav")
    claw.state.set("best", show_figures())
    claw.state.set("game", {} if game.is_over else game.saved())
    set_running(not game.is_over)


def fall() -> None:
    if game.move(dy=1):
        draw()
    else:
        land()


def step(dx: int, dy: int) -> None:
    if fall_timer and game.move(dx, dy):
        draw()


def turn(*point: int) -> None:
    if not fall_timer:
        play_or_pause()
    elif game.turn():
        audio.tone(660, 30)
        draw()


def drop(*point: int) -> None:
    if fall_timer:
        game.move(dy=game.room_below())
        land()


def drag(x: int, y: int, dx: int, dy: int) -> None:
    """The piece follows a cell at a time, and never upwards."""
    dragged[0], dragged[1] = dragged[0] + dx, max(0, dragged[1] + dy)
    across, down = round(dragged[0] / drawing.CELL), dragged[1] // drawing.CELL
    dragged[0], dragged[1] = dragged[0] - across * drawing.CELL, dragged[1] % drawing.CELL
    moves = [(1 if across > 0 else -1, 0)] * abs(across) + [(0, 1)] * down
    if fall_timer and sum(game.move(*move) for move in moves):
        draw()


def hold(dx: int, dy: int, wait_ms: int = REPEAT_AFTER_MS) -> None:
    global repeat_timer
    step(dx, dy)
    repeat_timer = ui.after(wait_ms, lambda: hold(dx, dy, REPEAT_EVERY_MS))


def let_go(*point: int) -> None:
    ui.cancel(repeat_timer)
    dragged[:] = 0, 0


def show_photo(path: str | None) -> None:
    global photo
    ui.background(path, dim=60)
    photo = path
    claw.state.set("photo", path)
    draw()


def next_photo() -> None:
    """Goes through the card's photos, newest first, and then back to none."""
    set_running(False)
    try:
        paths = list(reversed(claw.card.pictures()))
    except OSError as error:
        ui.set_text("note", "Not allowed" if isinstance(error, claw.PermissionError) else "No card")
        return
    ui.set_text("note", "" if paths else "No photos in media")
    for path in paths[paths.index(photo) + 1 if photo in paths else 0 :] + [None]:
        try:
            show_photo(path)
            return
        except OSError:
            ui.set_text("note", "Passed over one")


def restore_photo() -> None:
    try:
        show_photo(claw.state.get("photo"))
    except OSError:
        ui.set_text("note", "No photo")


top = ui.row(align="start")
ui.canvas(drawing.WIDTH, drawing.HEIGHT, on_tap=turn, parent=top, name="well")
ui.on_drag("well", drag)
ui.on_long_press("well", drop)
ui.on_release("well", let_go)
side = ui.column(parent=top, gap=8, h=drawing.HEIGHT)
ui.label("Next", role="small", color="color.muted", parent=side)
ui.canvas(4 * drawing.PREVIEW_CELL, 3 * drawing.PREVIEW_CELL, parent=side, name="next")
for figure in ("Score", "Lines", "Best"):
    ui.label(figure, role="small", color="color.muted", parent=side)
    ui.label("", role="heading", parent=side, name=figure.lower(), h=70)
ui.column(parent=side, grow=1)
ui.label("", role="small", color="color.warning", parent=side, name="note")
ui.button("Photo", next_photo, "secondary", parent=side, name="photo")
ui.button("Play", play_or_pause, parent=side, name="play")

pad = ui.row(h="fill")
for text, way in (("Left", (-1, 0)), ("Down", (0, 1)), ("Right", (1, 0))):
    button = ui.button(text, kind="secondary", parent=pad, name=text.lower(), h="fill")
    ui.on_press(button, lambda way=way: hold(*way))
    ui.on_release(button, let_go)
ui.button("Turn", kind="secondary", parent=pad, name="turn", h="fill", on_press=turn)

show_figures()
draw()
if claw.state.get("photo"):
    ui.after(10, restore_photo)
claw.run()
