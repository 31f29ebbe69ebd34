"""Follows the tutorial: a tool group with a page and a command is one folder and one line."""

import os
import re
import subprocess
import sys

from tabclaw.paths import TREE
from tests.harness.model_server import call, say
from tests.harness.screen import Screen

TUTORIAL = (TREE / "docs/internals/first-feature.md").read_text()


def follow(tree):
    files = re.findall(r"^`(\S+\.py)`\n\n```python\n(.*?)^```", TUTORIAL, re.M | re.DOTALL)
    assert {os.path.dirname(path) for path, _ in files} == {"firmware/features/dice"}
    (tree / "firmware/features/dice").mkdir()
    for path, source in files:
        (tree / path).write_text(source)
    (line,) = re.findall(r"^```text\n(.*\n)```", TUTORIAL, re.M)
    boot = tree / "firmware/boot.py"
    boot.write_text(re.sub(r"(FEATURES = \([^)]*)", rf"\1{line}", boot.read_text()))


def test_the_tutorials_feature_works(boot, tree, model):
    follow(tree)
    device = boot(source=tree)
    screen = Screen(device)
    screen.open("Settings")
    screen.tap("Dice")
    screen.tap("20 sides")
    screen.wait_until_gone("12 sides")
    assert screen.shows("20 sides")

    device.power_cycle()
    rolled = [each for _ in range(10) for each in device.request("roll", count=10)["rolled"]]
    assert len(rolled) == 100 and 6 < max(rolled) <= 20
    assert device.request("roll", count=11)["detail"] == "count must be from 1 to 10."

    device.configure_model(model.url)
    model.script(call("roll", count=3), say("Rolled."))
    assert device.ask("Roll three dice")["last_reply"] == "Rolled."
    result = model.requests[-1]["messages"][-1]["content"]
    assert re.fullmatch(r'\{"rolled":\[\d+,\d+,\d+\]\}', result)


def test_the_tutorials_feature_is_well_typed(tree):
    follow(tree)
    options = ["--config-file", TREE / "pyproject.toml", "--follow-imports=silent"]
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", *options, "-p", "firmware.features.dice"],
        cwd=tree,
        env=os.environ | {"MYPYPATH": f"{tree}:{TREE / 'typings'}:{TREE}"},
        capture_output=True,
        text=True,
    )
    assert checked.returncode == 0, checked.stdout
