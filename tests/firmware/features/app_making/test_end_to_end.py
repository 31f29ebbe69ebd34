"""From "Make me a 2048 game" to a tile that is tapped and played."""

from tabclaw.paths import TREE
from tests.harness.app_making import ANSWERS, checks, edit, plan, results
from tests.harness.model_server import call, say

GOOD = (TREE / "apps" / "examples" / "game2048.py").read_text()
CLIPPED = ('name="new", w=110)', 'name="new")')
TYPO = ("moved(cells, directoin)\n", "moved(cells, direction)\n")
FIRST_TRY = GOOD.replace(*reversed(CLIPPED)).replace(*reversed(TYPO))
SWIPES = (((550, 600), (150, 600)), ((360, 400), (360, 800)))


def test_a_request_becomes_a_verified_game_on_the_launcher(screen, model):
    model.script(
        call("load_tools", group="apps"),
        call("app_write", name="2048", source=FIRST_TRY),
        call("app_plan_request", **plan("2048")),
    )
    screen.keys("Make me a 2048 game", "Enter")
    for answer in ANSWERS:
        screen.tap(answer)
        screen.tap("Next")
    assert results(model.requests[-1], "app_write")[0].startswith("plan_required")

    start, check, last_crash = checks("2048")
    swipe = call("ui_inspect", action="swipe", direction="left")
    model.script(
        call("app_design", action="reference"),
        call("app_write", name="2048", source=FIRST_TRY),
        say("Finished, it is perfect!"),
        *(start, check, edit("2048", *CLIPPED)),
        *(start, check, swipe, last_crash, edit("2048", *TYPO)),
        *(start, check, swipe),
        say("Finished, it is perfect!"),
        last_crash,
        say("2048 is on your launcher."),
    )
    screen.tap("Build it")
    screen.wait_for_text("2048 is on your launcher.")
    assert not any("perfect" in text for text in screen.texts(all=True))

    clipped, clean, crashed, _, played = results(model.requests[-1], "ui_inspect")
    assert [(each["rule"], each["widget"]) for each in clipped["findings"]] == [
        ("clipped_text", "new")
    ]
    assert clean["pass"] and (crashed["state"], played["state"]) == ("crashed", "ready")
    crash, no_crash = (each["crash"] for each in results(model.requests[-1], "app_last_crash"))
    assert "directoin" in FIRST_TRY.splitlines()[crash["line"] - 1] and no_crash is None

    def score():
        return int(
            screen.device.tool("ui_inspect", action="element", target="score")["widget"]["text"]
        )

    def scores_by_touch():
        for swipe in SWIPES:
            screen.drag(*swipe)
            screen.drag(*reversed(swipe))
        return score() > 0

    screen.open("2048")
    screen.tap("New game")
    assert score() == 0
    screen.device.wait_for(scores_by_touch)
    assert screen.device.tool("app_read", name="2048", action="full")["text"] == GOOD
