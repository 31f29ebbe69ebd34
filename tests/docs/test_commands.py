"""The manual's `tabclaw` commands: the tutorials' are typed in order, and all are parsed."""

import re
import shlex
from pathlib import Path

from tabclaw import cli
from tests.docs.references import DOCS
from tests.docs.test_pages import PAGES
from tests.harness.command import Terminal


def block(page, language):
    return re.search(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.DOTALL)[1]


def commands(page):
    """The arguments of each, without its comment or its redirected input."""
    scripts = "".join(re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.DOTALL))
    lines = re.findall(r"^(?:\.venv/bin/)?tabclaw ([^<\n]*)", scripts, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def test_every_command_parses():
    found = [arguments for page in PAGES for arguments in commands(page)]
    assert found
    for arguments in found:
        assert cli.make_parser().parse_args(arguments).run


def test_your_first_app(device, screen, kit):
    page, file = DOCS / "guide/first-app.md", Path("water.py")
    new, run_it, follow, pull, watch, pack, install = commands(page)
    kit(*new)
    kit(*run_it)
    screen.find("Add one")

    file.write_text(block(page, "python"))
    with device.port_released(), Terminal("tabclaw", *follow) as terminal:
        terminal.wait_for("Started water")
        terminal.type("\x03")
        assert terminal.status() == cli.INTERRUPTED

    file.write_text("# An older copy\n")
    kit(*pull)
    assert file.read_text() == block(page, "python")

    with device.port_released(), Terminal("tabclaw", *watch) as terminal:
        terminal.wait_for("Started water")
    kit(*pack)
    assert "Installed water" in kit(*install).out


def test_a_skill_from_a_computer(device, kit):
    page = DOCS / "reference/skills.md"
    new, push = commands(page)
    kit(*new)
    Path("split-bill/SKILL.md").write_text(block(page, "markdown"))
    Path("split-bill/scripts").mkdir()
    source = "def run(args): return args['total'] // args['people']"
    Path("split-bill/scripts/main.py").write_text(source)
    kit(*push)
    assert "split-bill" in [skill["name"] for skill in device.tool("skill_list")["skills"]]
    script, bill = "/flash/skills/split-bill/scripts/main.py", {"total": 90, "people": 3}
    assert device.tool("script_run", path=script, args=bill)["result"] == 30


def test_backing_up_and_restoring(device, kit):
    back_up, restore, pull_notes = commands(DOCS / "guide/backup.md")
    device.tool("notes", action="append", name="shopping", text="eggs")
    kit(*back_up)
    device.tool("notes", action="append", name="newer", text="milk")
    kit(*restore, "--yes")
    kit(*pull_notes)
    assert [note.stem for note in Path("device-notes").iterdir()] == ["shopping"]
