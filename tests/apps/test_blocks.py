"""The falling-blocks example, from its author's desk to someone else's device."""

import json
import runpy

from PIL import Image

from tabclaw.paths import EXAMPLES
from tests.harness.folders import put
from tests.harness.media import jpeg
from tests.harness.screen import Screen

BLOCKS = EXAMPLES / "blocks"
CELL = 48
CYAN = 0x4AD7E7  # Of the long piece.
RULES = runpy.run_path(str(BLOCKS / "rules.py"))


def long_piece(app):
    """The columns and rows of its cells."""
    cells = [op for op in app.widget("well")["ops"] if op[0] == "rect" and op[5] == CYAN]
    return sorted({op[1] // CELL for op in cells}), sorted({op[2] // CELL for op in cells})


def test_it_is_pushed_packed_installed_elsewhere_and_played(kit, device, new_tab5, tmp_path):
    kit("app", "push", BLOCKS)
    assert device.request("app_run", name="blocks")["ready"]
    kit("app", "pack", BLOCKS)
    friend = new_tab5()
    name = friend.install(next(tmp_path.glob("blocks*.tabapp")))

    game = {"rows": ["." * 10] * 18 + ["Z" * 9 + "."] * 2, "queue": "IOOOOOO"}
    saved = json.dumps({"version": 1, "values": {"game": game}})

    def open_saved_game():
        friend.link.request("fs_write", path="/flash/system/apps/blocks.state.json", text=saved)
        return friend.open(name)

    app = open_saved_game()
    assert app.findings() == [] and not app.has_sounded
    app.tap("Play")
    app.wait_for(lambda: long_piece(app)[1] > [1])  # It falls by itself.

    app.press("Left")
    app.wait_for(lambda: long_piece(app)[0] == [0, 1, 2, 3])  # Held, the button repeats.
    app.release()

    friend.link.request("app_stop")  # Or on a slow computer, the piece would land too soon.
    app = open_saved_game()
    app.tap("Play")
    app.tap("Turn")
    assert long_piece(app)[0] == [5]
    app.drag((100, 300), (100 + 4 * CELL, 300))
    app.wait_for(lambda: long_piece(app)[0] == [9])

    heard = len(friend.hardware.audio.played)
    app.press((240, 300))
    app.wait_for(lambda: app.text("lines") == "2")  # A long press drops it.
    app.release()
    assert (app.text("score"), long_piece(app)) == ("300", ([9], [18, 19]))
    app.wait_for(lambda: any(friend.hardware.audio.played[heard:]))

    friend.link.request("app_stop")
    friend.restart()
    app = friend.open(name)
    assert (app.text("best"), long_piece(app)) == ("300", ([9], [18, 19]))


def test_a_photo_goes_behind_it_and_comes_back_at_the_next_start(boot_with_card):
    photos = {"media/a.jpg": jpeg(Image.new("RGB", (900, 1200), "red")), "media/b.jpg": b"torn"}
    device = boot_with_card(photos)
    screen = Screen(device)
    put(
        device, "/flash/apps/blocks", {file.name: file.read_bytes() for file in BLOCKS.glob("*.py")}
    )
    device.request("app_run", name="blocks")
    screen.tap("Photo")
    screen.tap("Allow")
    for _ in range(2):
        device.wait_for(lambda: screen.image(8).convert("RGB").getpixel((20, 120))[0] > 80)
        assert device.request("app_run", name="blocks")["ready"]


def test_pieces_stop_at_walls_turn_beside_them_and_end_the_game():
    game = RULES["Game"](queue="I")
    assert sorted(game.queue[1:]) == sorted(RULES["SHAPES"])
    game.turn()
    while game.move(dx=1):
        pass
    assert game.turn() and sorted(x for x, _ in game.cells()) == [6, 7, 8, 9]
    for _ in range(30):
        if not game.is_over:
            game.move(dy=game.room_below())
            game.land()
    assert game.is_over and game.lines == 0
