"""Pictures the plan card, the examples and the templates."""

from tabclaw.paths import TREE
from tests.harness.app_making import ANSWERS, checks, plan, push
from tests.harness.model_server import call, say

EXAMPLES = TREE / "apps" / "examples"
GAME = [[2, 0, 0, 2, 4, 8, 0, 0, 16, 32, 64, 4, 1024, 512, 256, 128], 15204]


def test_plan(chat, model, shots):
    model.script(call("app_plan_request", **plan("2048")))
    chat.device.ask("Make me a 2048 game")
    for answer in ANSWERS:
        chat.tap(answer)
        chat.find("Next")
        if answer == ANSWERS[0]:
            shots.take(chat, "plan-question")
            chat.tap("Something else…")
            shots.take(chat, "plan-own-answer")
            chat.tap("back")
        chat.tap("Next")
    chat.find("Build it")
    shots.take(chat, "plan-review")
    source = (EXAMPLES / "game2048.py").read_text().replace('name="new"', 'name="new", w=110')
    model.script(call("app_write", name="2048", source=source), *checks("2048"), say("Done!"))
    chat.tap("Build it")
    chat.wait_for_text("Not verified")
    shots.take(chat, "not-verified")
    shots.publish("plan", "plan-question", "plan-review", "not-verified")


def test_examples(screen, shots):
    def show(name, source, is_ready=lambda: True):
        push(screen.device, name, source)
        assert screen.device.request("app_run", name=name, allow=True)["ok"]
        screen.device.wait_for(is_ready)
        shots.take(screen, "app-" + name)

    def chart_is_full():
        return screen.device.tool("ui_inspect", action="element", target="history")["widget"][
            "value"
        ][0]

    def example(name, old="", new=""):
        return (EXAMPLES / f"{name}.py").read_text().replace(old, new)

    show("2048", example("game2048", "header = ", f'claw.state.set("game", {GAME})\nheader = '))
    show("pomodoro", example("pomodoro", "    begin(0)", "    begin(2); pause(1043)"))
    show("dashboard", example("dashboard", "= 2000", "= 100"), chart_is_full)
    show("counter", example("counter"))
    shots.publish("examples", "app-2048", "app-pomodoro", "app-dashboard")
    for name in screen.device.tool("app_design", action="catalog")["templates"]:
        show(name, screen.device.tool("app_design", action="template", name=name)["source"])
