"""A device with a PIN, in the hands of its owner and of someone else."""

import json

import pytest

from tabclaw.sim import image
from tests.harness import at, command
from tests.harness.feed import rebooted, without_module
from tests.harness.inside import probed
from tests.harness.locking import PIN, plant_pin, type_pin
from tests.harness.model_server import call, say
from tests.harness.screen import Screen

OPEN_TO_ALL = {"hello", "ping", "unlock", "lock", "factory_reset"}
TO_THE_REPL = b"\r\x03\x03\r\x01print(6 * 7)\x04\r\x02\n"


@pytest.fixture
def locked(boot, micropython):
    device = boot(on=False)
    plant_pin(device, micropython)
    device.power_on()
    return device


def assert_locked(device):
    device.link.write(TO_THE_REPL)
    assert device.request("hello")["locked"]
    assert device.request("ui_tree")["err"] == "locked"


def assert_ctrl_c_opens_the_repl(device):
    device.link.write(b"\x03")
    device.wait_for(lambda: device.simulator._serial_log.is_at_repl)


def test_the_pin_is_set_changed_and_removed_in_settings(screen):
    device = screen.device
    screen.open("Settings")
    screen.scroll_to("PIN lock")
    screen.tap("PIN lock")
    screen.tap("Set a PIN")
    for digits, answer in (("12", "4 to 12 digits."), ("1234", "again"), ("1235", "differ")):
        type_pin(screen, digits)
        screen.wait_for_text(answer)
    for key in ("1", "2", "9", "backspace", "3", "4", "check"):
        screen.tap(key)
    screen.wait_for_text("Enter it again")
    type_pin(screen, "1234")
    device.wait_for(lambda: device.request("hello").get("locked"))
    assert_locked(device)

    device.link.unlock("1234")
    screen.tap("Change the PIN")
    for digits, answer in (("0000", "Wrong PIN."), ("1234", "Choose a PIN"), (PIN, "again")):
        type_pin(screen, digits)
        screen.wait_for_text(answer)
    type_pin(screen)
    device.wait_for(lambda: device.request("hello").get("locked"))
    assert device.request("unlock", pin="1234")["err"] == "wrong_pin"

    device.link.unlock(PIN)
    screen.tap("Lock now")
    assert device.request("hello")["locked"]
    screen.wait_for_text("Enter the PIN")
    type_pin(screen)
    screen.tap("Remove the PIN")
    type_pin(screen)
    screen.wait_for_text("The PIN is removed.")
    device.power_cycle()
    assert "locked" not in device.request("hello")
    assert not screen.shows("Enter the PIN")


def test_set_up_offers_a_pin(new_screen, model):
    screen, device = new_screen, new_screen.device
    screen.tap("Get started")
    screen.tap("Continue")
    screen.wait_for_text("Which service")
    device.configure_model(model.url)
    screen.tap("Set a PIN")
    type_pin(screen)
    screen.wait_for_text("Enter it again")
    type_pin(screen)
    device.wait_for(lambda: device.request("hello").get("locked"))
    device.link.unlock(PIN)
    screen.wait_for_text("How can I help?")


def test_the_locked_screen_shows_nothing_and_takes_no_approval(locked, model):
    device, screen = locked, Screen(locked)
    device.link.unlock(PIN)
    device.configure_model(model.url)
    device.tool("notes", action="append", name="zqnote", text="milk")
    device.request("status", text="zqstatus")
    model.script(call("notes", action="delete", name="zqnote"), say("zqreply"))
    type_pin(screen)
    request_id = device.submit("zqquestion")
    allow = screen.find("Allow once")

    device.request("settings", set={"sleep_on_usb_s": 1})
    screen.wait_for_text("Enter the PIN")
    device.request("settings", set={"sleep_on_usb_s": 0})
    screen.tap_at(allow["x"] + 10, allow["y"] + 10)
    screen.swipe_back()
    screen.keys("", "Escape")
    screen.home()
    device.request("open_settings")
    assert "zq" not in json.dumps(screen.tree(all=True))
    assert device.request("chat_state")["state"] == "waiting_user"

    device.request("chat_cancel")
    device.finish(request_id)
    assert "zq" not in json.dumps(screen.tree(all=True))


def test_an_alarm_rings_and_is_answered_without_the_pin(locked):
    device, screen = locked, Screen(locked)
    device.link.unlock(PIN)
    for answer in ("Snooze 5 min", "Dismiss"):
        device.tool("schedule", action="add", in_sec=1, do="remind", prompt="zq" + answer)
        screen.find(answer)
        assert "zq" not in json.dumps(screen.tree(all=True))
        screen.tap(answer)
        screen.wait_until_gone(answer)
    type_pin(screen)
    screen.wait_for_text("zqDismiss")


async def probe(parts, what):
    import asyncio

    from agent.caller import ON_CABLE
    from channels.serial import lock as link
    from firmware.core import lock as screen
    from system import log

    if what == "commands":
        while parts.commands._loaders:
            parts.commands.add(parts.commands._loaders.pop()())
        parts.feature(screen.Lock).set_pin("739182")
        log.info("zqlog")
        parts.events.emit("status", {"text": "zqevent"})
        return list(parts.commands._commands)
    link.IDLE_MS = screen.IDLE_MS = 300
    parts.feature(screen.Lock).set_pin("739182")
    await parts.commands.call(ON_CABLE, "unlock", {"pin": "739182"})
    while not (parts.shell.is_locked and parts.serial.lock.is_locked):
        await asyncio.sleep_ms(20)
    return True


def test_the_locked_link_refuses_every_command_and_locks_again_when_idle(built, tmp_path):
    with probed(built, tmp_path, probe) as device:
        device.subscribe()
        names = device.request("probe", **{"with": ["commands"]})["result"]
        for name in {*names, "no_such"} - OPEN_TO_ALL:
            assert device.request(name)["err"] == "locked", name
        assert device.request("hello")["tools"] == []
        assert "zq" not in str((device.link.unclaimed, device.log))

        with at.terminal(device) as terminal:
            for line in ("cfg", "ask,Hello", "cap", "fs,list", "allow"):
                assert terminal(line)[0].startswith("The device is locked.")
            assert terminal("unlock,0000") == ["Wrong PIN.", "ERROR:2"]
            assert terminal("unlock," + PIN) == ["OK"]
            assert terminal("cfg")[-1] == "OK"
        assert device.request("probe", **{"with": ["idle"]})["result"]


def test_ctrl_c_needs_the_pin_from_the_first_moment_and_in_safe_mode(locked):
    device = locked
    device.power_off()
    device.simulator.power_on()

    def interrupt():
        device.link.write(b"\x03")
        return device.simulator.provisioner.is_ready

    device.wait_for(interrupt, poll_max_s=0.001)
    assert_locked(device)
    assert device.request("unlock", pin=PIN)["ok"]
    rebooted(device, lambda: device.request("safe_mode", enable=True))
    assert_locked(device)
    device.request("unlock", pin=PIN)
    screen = Screen(device)
    assert not screen.shows("Safe mode")
    type_pin(screen)
    screen.wait_for_text("Safe mode")
    assert_ctrl_c_opens_the_repl(device)


def test_failed_boots_do_not_end_at_the_repl(boot, built, micropython):
    device = boot(on=False)
    plant_pin(device, micropython)
    device.expect_error("Withheld")
    program = without_module(built.interpreter.read_bytes(), "firmware.core.network")
    device.simulator.slots.path(0).write_bytes(image.pack(program))
    device.simulator.power_on()
    device.wait_for(lambda: any("Safe mode failed too" in line for line in device.log))
    assert_locked(device)
    assert device.request("unlock", pin=PIN)["ok"]
    assert_ctrl_c_opens_the_repl(device)


def test_the_screen_and_the_link_share_a_wait_that_outlasts_a_restart(locked):
    for _ in range(4):
        assert locked.request("unlock", pin="0000")["detail"] == "Wrong PIN."
    type_pin(Screen(locked), "0000")
    assert locked.request("unlock", pin=PIN)["err"] == "pin_wait"
    locked.power_cycle()
    assert locked.request("unlock", pin=PIN)["err"] == "pin_wait"


def test_tabclaw_asks_for_the_pin_and_locks_the_link_again(locked, monkeypatch, tmp_path):
    with locked.port_released() as port:
        monkeypatch.setenv("TABCLAW_PORT", port)
        refused = command.run("tabclaw", "status")
        assert (refused.returncode, "$TABCLAW_PIN" in refused.stderr) == (1, True)
        with command.Terminal("tabclaw", "status") as terminal:
            terminal.answer("PIN (hidden): ", "0000")
            terminal.answer("Wrong PIN. PIN (hidden): ", PIN)
            terminal.wait_for("agent idle")
            assert terminal.status() == 0 and PIN.encode() not in terminal.shown
    assert_locked(locked)

    monkeypatch.setenv("TABCLAW_PIN", PIN)
    with locked.port_released() as port:
        for step in (["backup"], ["restore", "--yes"]):  # A restore restarts it twice.
            done = command.run("tabclaw", *step, tmp_path / "backup.zip")
            assert done.returncode == 0, done.stderr
        boots = locked.simulator.boots
        assert command.run("tabclaw", "unlock").returncode == 0
        done = command.run("mpremote", "connect", port, "exec", "print(6 * 7)", "+", "reset")
        assert "42" in done.stdout
    simulator = locked.simulator
    locked.wait_for(lambda: simulator.boots > boots and simulator.provisioner.is_ready)
    assert_locked(locked)
