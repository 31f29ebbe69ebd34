"""The commands that talk to a device."""

import json
import signal
import subprocess
from contextlib import closing

import pytest
from PIL import Image

from tabclaw.link import Link, LinkError
from tabclaw.sim import frame
from tabclaw.sim.serial_port import SerialPort
from tests.harness.command import BIN, Terminal, run
from tests.harness.device import TIMEOUT_S
from tests.harness.model_server import call, fail, say


@pytest.fixture
def port(device, model, monkeypatch):
    """A device with a scripted model, which the command finds by $TABCLAW_PORT."""
    device.configure_model(model.url)
    device.tool("notes", action="append", name="shopping", text="milk")
    with device.port_released() as port:
        monkeypatch.setenv("TABCLAW_PORT", port)
        yield port


def tabclaw(*arguments, **options):
    return run("tabclaw", *arguments, **options)


def test_ask_prints_the_reply_once_and_without_control_codes(port, model):
    model.script(say("café 你好\x1b]0;title\x07\r\n\x9b2J"), say("Two"), fail("auth"))
    done = tabclaw("ask", "Say", "hello")
    assert (done.returncode, done.stdout) == (0, "café 你好�]0;title�\n�2J\n")
    assert done.stderr == "🧾 Nothing was changed or scheduled\n"
    assert model.requests[0]["messages"][-1]["content"].endswith("Say hello")

    done = tabclaw("ask", "--new", "--json", "-", stdin="\ufeffone\r\ntwo")
    assert json.loads(done.stdout).items() >= {"outcome": "done", "receipts": []}.items()
    assert json.loads(done.stdout)["reply"] == "Two"
    assert model.requests[1]["messages"][-1]["content"].endswith("one\ntwo")
    assert b"Say hello" not in model.requests[1].raw

    done = tabclaw("ask", "Again")
    assert (done.returncode, done.stdout) == (1, "")
    assert "key" in done.stderr


def test_ask_streams_and_ctrl_c_stops_the_task(device, port, model):
    model.script(say("Half and half").held())
    with Terminal("tabclaw", "ask", "Go") as terminal:
        terminal.wait_for("Ha")
        terminal.type("\x03")
        assert terminal.status() == 130
    device.wait_for(lambda: json.loads(tabclaw("info", "--json").stdout)["state"] == "idle")


def test_ask_notices_a_restart(device, port, model):
    model.script(say("Half and half").held())
    with Terminal("tabclaw", "ask", "Go") as terminal:
        terminal.wait_for("Ha")
        device.power_cycle()
        terminal.wait_for("The device restarted")
        assert terminal.status() == 1


def test_chat_answers_approvals_and_denies_by_default(device, port, model):
    delete = {"action": "delete", "name": "shopping"}
    model.script(call("notes", **delete), say("Kept"), call("notes", **delete), say("Gone"))
    with Terminal("tabclaw", "chat") as terminal:
        for answer, reply in (("", "Kept"), ("y", "Gone")):
            terminal.answer("> ", "Delete it")
            terminal.wait_for("shopping")
            terminal.answer("Allow?", answer)
            terminal.wait_for(reply)
        terminal.answer("> ", "/list")
        terminal.wait_for("Delete it")
        terminal.answer("> ", "/open 999")
        terminal.wait_for("There is no conversation 999")
        terminal.answer("> ", "/quit")
        assert terminal.status() == 0
    denied, allowed = (model.requests[step]["messages"][-1]["content"] for step in (1, 3))
    assert "deleted" not in denied
    assert "deleted" in allowed


def test_ask_in_a_script_leaves_approval_to_the_screen(port, model):
    model.script(call("notes", action="delete", name="shopping"))
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([BIN / "tabclaw", "ask", "Delete it"], **pipes) as process:
        process.stdin.write("y\n")
        process.stdin.close()
        assert "needs approval" in process.stderr.readline()
        assert process.stderr.readline() == "Answer on the device's screen.\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(TIMEOUT_S) == 130
    assert len(model.requests) == 1


def test_setup_at_a_terminal_hides_secrets(boot, model):
    device = boot(fresh=True)
    model.api_key = "sk-typed-0123456789"
    with device.port_released() as port, Terminal("tabclaw", "setup", "--port", port) as terminal:
        terminal.answer("Wi-Fi network", "Workshop")
        terminal.answer("Wi-Fi password", "tabclaw123")
        terminal.answer("another server", model.url)
        terminal.answer("Model", "scripted")
        terminal.answer("API key", model.api_key)
        terminal.answer("Time zone", "asia/shanghai")
        terminal.wait_for("Time zone: Asia/Shanghai")
        terminal.wait_for("Wi-Fi: Workshop, 127.0.0.1")
        assert terminal.status() == 0
    assert b"tabclaw123" not in terminal.shown
    assert model.api_key.encode() not in terminal.shown
    assert device.request("settings")["values"]["setup_done"]
    model.script(say("Hi"))
    assert device.ask("Hello")["last_reply"] == "Hi"


def test_setup_with_flags_changes_only_what_they_name(port, model):
    assert tabclaw("setup", "--model", "other").stdout == f"Model: other at {model.url}\n"
    done = tabclaw("setup", "--ssid", "Workshop", "--password", "not the one")
    assert done.returncode == 1
    assert "Workshop refused the password" in done.stderr
    info = json.loads(tabclaw("info", "--json").stdout)
    assert (info["model"]["model"], info["model"]["has_key"]) == ("other", True)


def test_capture_saves_what_the_screen_shows_and_tap_is_checked(device, port, tmp_path):
    def matches_the_frame():
        done = tabclaw("capture", tmp_path / "shot.png")
        assert done.returncode == 0, done.stderr
        size, pixels = (frame.WIDTH, frame.HEIGHT), device.simulator.frame.pixels()
        shown = Image.frombytes("RGB", size, pixels, "raw", "BGR;16")
        return any(pixels) and Image.open(tmp_path / "shot.png").tobytes() == shown.tobytes()

    device.wait_for(matches_the_frame)
    small = json.loads(tabclaw("capture", tmp_path / "small", "--scale", 4, "--json").stdout)
    assert Image.open(small["file"]).size == (small["width"], small["height"]) == (180, 320)
    assert "Cannot write" in tabclaw("capture", tmp_path / "no/a.png", "--scale", 4).stderr
    assert tabclaw("tap", 360, 640).returncode == 0
    assert tabclaw("tap", 720, 0).returncode == 1


def test_each_way_of_having_no_device_is_explained(tmp_path):
    def problem(*flags):
        done = tabclaw("info", *flags)
        assert (done.returncode, done.stdout) == (3, "")
        return done.stderr

    assert "No device found" in problem()
    assert "There is no serial port" in problem("--port", tmp_path / "absent")
    (tmp_path / "plain").touch()
    assert "cannot be used as a serial port" in problem("--port", tmp_path / "plain")
    with closing(SerialPort()) as silent:
        with Link(silent.path):
            assert "in use by another program" in problem("--port", silent.path)
        with Link(silent.path) as link, pytest.raises(LinkError, match="did not answer"):
            link.request("hello", timeout_s=0.1)
