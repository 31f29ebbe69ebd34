"""`tabclaw sim` as outside scripts use it, and finding the simulators that it starts."""

import json
import signal
import subprocess
import urllib.request
from contextlib import ExitStack
from pathlib import Path

import pytest

from tabclaw import discovery
from tabclaw.link import Link
from tests.harness.command import BIN, run
from tests.harness.device import TIMEOUT_S, wait_for


@pytest.fixture
def start(built, tmp_path):
    with ExitStack() as stack:

        def start(name):
            command = [BIN / "tabclaw", "sim", "--state", tmp_path / name]
            command += ["--no-model", "--no-browser", "--json"]
            process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
            stack.enter_context(process)
            stack.callback(process.kill)
            line = process.stdout.readline()
            assert line, process.stderr.read().decode()
            return process, json.loads(line)

        yield start


def descendants(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [child for path in lists for child in path.read_text().split()]
    return children + [pid for child in children for pid in descendants(child)]


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_two_run_at_once_and_each_is_found(start, tmp_path):
    _, first = start("first")
    assert sorted(first) == ["panel", "rs485", "serial", "uart"]
    with Link(first["serial"]) as link:
        assert link.request("wifi_status")["state"] == "online"
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(first["panel"]) as page:
        assert b"<title>tabclaw simulator</title>" in page.read()
    assert json.loads(run("tabclaw", "info", "--json").stdout)["port"] == first["serial"]

    _, second = start("second")
    assert first["panel"] != second["panel"]
    both = run("tabclaw", "info")
    assert both.returncode == 3
    assert first["serial"] in both.stderr and second["serial"] in both.stderr
    assert second["serial"] in run("tabclaw", "info", "--port", second["serial"]).stdout

    third = run("tabclaw", "sim", "--state", tmp_path / "first", "--no-model", "--no-browser")
    assert third.returncode == 1
    assert "Another simulator is using" in third.stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_it(start, number):
    process, _ = start("device")
    started = descendants(process.pid)
    assert len(started) >= 4
    process.send_signal(number)
    assert process.wait(TIMEOUT_S) == (-number if number == signal.SIGKILL else 0)
    wait_for(lambda: not any(map(is_running, started)))
    assert process.stdout.read() == b""
    assert b"Traceback" not in process.stderr.read()
    assert discovery.simulator_ports() == []


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["--heap", "lots"], 2, "such as 8M"),
        (["--source", "/dev/null"], 1, "not a tabclaw source tree"),
        (["--state", "/dev/null/state"], 1, "Cannot keep the simulator's state"),
    ],
)
def test_bad_flags_are_explained(built, flags, status, message):
    done = run("tabclaw", "sim", "--no-model", "--no-browser", *flags)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr
