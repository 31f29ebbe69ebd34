"""`tabclaw cycle`."""

import json
import subprocess

from tabclaw import smoke
from tabclaw.cli import cycle
from tests.harness.feed import rebooted


def outcomes(report):
    return {step["name"]: step["ok"] for step in report["steps"]}


def test_a_simulator_is_rebuilt_restarted_and_tested_and_the_report_holds_no_secret(
    device, kit, tmp_path
):
    device.configure_model("http://127.0.0.1:9/v1", api_key="sk-secret-0123456789")
    report = kit.json("cycle", "--listen", 0, "--probe", "--capture", "--out", "out")
    names = ("find", "build", "flash", "reconnect", "smoke", "probe", "capture")
    assert report["ok"] and outcomes(report) == dict.fromkeys(names, True)
    assert device.simulator.boots == 2
    assert device.request("fs_read", path=smoke.PROBE_PATH)["err"] == "not_found"
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["run.json"]
    stored = (tmp_path / "out/run.json").read_text()
    assert json.loads(stored)["steps"] == report["steps"]
    assert not any(text in stored for text in ("sk-secret", "Simulator", "127.0.0.1", device.port))


def test_a_tab5_is_flashed_on_its_own_port_and_only_after_a_good_build(device, kit, monkeypatch):
    commands, statuses = [], [1, 0, 0]

    def record(command, **_):
        commands.append(command[2:])
        return subprocess.CompletedProcess(command, statuses.pop(0))

    monkeypatch.setattr(cycle.subprocess, "run", record)
    arguments = ("cycle", "--board", "tab5x", "--listen", 0)
    assert outcomes(kit.json(*arguments, status=1)) == {"find": True, "build": False}
    assert kit.json(*arguments)["ok"]
    build = ["tabclaw.tab5.build", "tab5x"]
    assert commands == [build, build, ["tabclaw", "flash", "build/tab5x", "--port=" + device.port]]


def test_safe_mode_fails_the_smoke_test(device, kit):
    rebooted(device, lambda: device.request("safe_mode", enable=True))
    assert "in safe mode" in kit.failure("cycle", "--skip-build", "--skip-flash")


def test_a_logged_error_fails_the_smoke_test(device, kit, monkeypatch):
    reconnect = cycle.reconnect

    def with_an_error(port):
        link = reconnect(port)
        link._unread += b"[error] on purpose\n"
        return link

    monkeypatch.setattr(cycle, "reconnect", with_an_error)
    report = kit.json("cycle", "--skip-build", "--skip-flash", "--listen", 0, status=1)
    assert report["steps"][-1]["log_lines"] == {"error": 1}
