"""`tabclaw app`, as the tutorial uses it."""

import re
from pathlib import Path

import pytest

from tabclaw.paths import TREE
from tests.harness.app_making import start
from tests.harness.command import run


@pytest.fixture
def tabclaw(device, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        with device.port_released() as port:
            monkeypatch.setenv("TABCLAW_PORT", port)
            return run("tabclaw", "app", *arguments)

    return command


def test_new_run_logs_and_pull(tabclaw, screen):
    assert tabclaw("new", "my-app").returncode == 0
    assert tabclaw("run", "my-app.py").returncode == 0
    screen.tap("Add one")
    screen.find("1")
    assert tabclaw("logs").stdout == "count is 1\n"
    screen.home()
    screen.find("My app")

    file = Path("my-app.py")
    pushed = file.read_text()
    file.write_text("# My own work\n")
    assert "differs" in tabclaw("new", "my-app").stderr
    assert "--force" in tabclaw("pull", "my-app").stderr
    assert file.read_text() == "# My own work\n"
    assert tabclaw("pull", "my-app", "--force").returncode == 0
    assert file.read_text() == pushed


def test_a_large_file_from_windows_goes_there_and_back(tabclaw):
    source = "print('é')\n" + '# "界"\n' * 7000
    Path("Big.PY").write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    assert tabclaw("run", "Big.PY", "--follow").stdout == "é\n"
    tabclaw("pull", "big", "back.py")
    assert Path("back.py").read_text() == source


def test_each_mistake_is_named(tabclaw):
    for data, action, cause in [
        (b"a = 1\nb = = 2\n", "push", "line 2: b = = 2"),
        (b"print('first')\n1 // 0\n", "run", "line 2"),
        (b"", "push", "needs code"),
        ("a = 1".encode("utf-16"), "push", "not UTF-8"),
    ]:
        Path("bad.py").write_bytes(data)
        result = tabclaw(action, "bad.py")
        assert result.returncode == 1 and cause in result.stderr, result


def test_the_tutorials_app_works(device):
    tutorial = (TREE / "docs/guide/first-app.md").read_text()
    start(device, re.search(r"```python\n(.*?)```", tutorial, re.DOTALL)[1])
    changed = device.tool("ui_inspect", action="tap", target="drink")["changed"]
    assert {"widget": "status", "text": "1 of 8 glasses"} in changed
    assert device.tool("ui_inspect", action="check")["pass"]
