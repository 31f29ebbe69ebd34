"""Power, reset and the state folder."""

import os
import signal

import pytest

from tabclaw.errors import UserError
from tabclaw.paths import FOLDERS, TREE
from tests.harness.device import wait_for


def test_a_power_cycle_keeps_the_flash_and_the_port(device):
    before = device.request("hello")
    device.tool("settings", action="set", key="timezone", value="Asia/Shanghai")
    pid = device.simulator.interpreter_pid
    device.power_off()
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)
    assert not any(device.simulator.frame.pixels())

    device.power_on()
    assert device.request("hello")["mac"] == before["mac"]
    assert device.tool("settings", action="get", key="timezone")["value"] == "Asia/Shanghai"


def test_what_is_sent_while_the_power_is_off_is_lost(device):
    device.power_off()
    number = device.link.send({"type": "ping"})
    device.power_on()
    assert device.request("ping")["type"] == "pong"
    assert number not in [message.get("seq") for message in device.link.unclaimed]


def test_power_may_be_cut_at_any_moment_of_a_boot(boot):
    device = boot(on=False)
    for _ in range(10):
        device.simulator.power_on()
        device.power_off()
    device.power_on()
    assert device.request("wifi_status")["state"] == "online"


def test_a_crash_is_logged_and_the_power_button_still_works(device):
    device.expect_error("The interpreter stopped with status -9")
    os.kill(device.simulator.interpreter_pid, signal.SIGKILL)
    wait_for(lambda: not device.simulator.is_on)
    assert "[error] The interpreter stopped with status -9." in device.log
    device.power_on()
    assert device.request("ping")["type"] == "pong"


def test_a_state_folder_serves_one_simulator(boot, tmp_path):
    boot(state=tmp_path, on=False)
    with pytest.raises(UserError, match="Another simulator is using"):
        boot(state=tmp_path)


def test_source_runs_unfrozen_and_a_failed_start_shows_its_traceback(boot, tmp_path):
    for name in set(FOLDERS) - {"firmware"}:
        (tmp_path / name).symlink_to(TREE / name)
    (tmp_path / "firmware").mkdir()
    (tmp_path / "firmware/__init__.py").write_text("raise ValueError('edited source')")
    device = boot(source=tmp_path, on=False)
    device.expect_error("edited source")
    with pytest.raises(UserError, match=r"(?s)did not start.*ValueError: edited source"):
        device.power_on()
