"""The pytest plug-in, as the author of an app uses it."""

import re

import pytest

from tabclaw import packing
from tabclaw.paths import EXAMPLES, TREE
from tabclaw.testing.running import AppCrashed
from tests.harness.command import run
from tests.harness.packages import package

FORM = """import claw
from claw import ui
ui.textarea("", name="who")
said = ui.label("", name="said")
ui.button("Greet", on_tap=lambda: ui.set_text(said, "Hello, " + ui.get_text("who")))
ui.button("Break", on_tap=lambda: 1 // 0)
ui.draw(ui.canvas(300, 300, name="dots"), [("circle", n, n, 1, 0xFFFFFF) for n in range(200)])
claw.run()
"""


def example_in(page):
    return re.search(r"```python\n(.*?)```", (TREE / "docs" / page).read_text(), re.DOTALL)[1]


def test_the_manuals_test_passes_in_a_project_of_its_own(built, tmp_path, monkeypatch):
    (tmp_path / "water.py").write_text(example_in("guide/first-app.md"))
    wrong = "\ndef test_wrong(tab5):\n    tab5.run('water.py').tap('Eat')\n"
    (tmp_path / "test_water.py").write_text(example_in("reference/testing-apps.md") + wrong)
    monkeypatch.chdir(tmp_path)
    printed = run("pytest", "-q", f"--basetemp={tmp_path / 'temp'}").stdout
    assert "1 failed, 1 passed" in printed and "water shows no 'Eat', only [" in printed


def test_an_app_is_read_and_played_and_its_crash_is_raised(tab5, tmp_path):
    (tmp_path / "form.py").write_text(FORM)
    app = tab5.run(tmp_path / "form.py")
    app.enter("who", "Ada")
    app.tap("Greet")
    assert app.text("said") == "Hello, Ada" and not app.has_sounded
    assert [op[1] for op in app.widget("dots")["ops"]] == list(range(200))
    with pytest.raises(AppCrashed, match=r"(?s)line 6.*ZeroDivisionError"):
        app.tap("Break")

    (tmp_path / "tides.tabapp").write_bytes(package())
    assert tab5.open(tab5.install(tmp_path / "tides.tabapp")).texts() == ["High at noon"]


def test_the_pomodoro_ends_with_a_sound(tab5, tmp_path):
    source = packing.read_app(EXAMPLES / "pomodoro.py").files["main.py"].decode()
    (tmp_path / "pomodoro.py").write_text(source.replace("    begin(0)", "    begin(0); pause(1)"))
    app = tab5.run(tmp_path / "pomodoro.py")
    assert not app.has_sounded
    app.tap("toggle")
    app.wait_for_text("Short break")
    assert app.wait_for(lambda: app.has_sounded)
