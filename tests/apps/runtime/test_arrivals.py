"""Apps that come as files: the examples of a new device, and uploads under any name."""

from urllib.parse import quote

from tabclaw import packing
from tests.harness.lan import Lan
from tests.harness.packages import app_names, package, stored, tides, write_folder
from tests.harness.screen import Screen

FRIEND = b"import claw\nclaw.ui.label('Hello')\n"


def test_a_new_device_has_the_examples_and_a_deleted_one_stays_deleted(boot):
    device, examples = boot(examples=True), [packing.read_app(each) for each in packing.examples()]
    names = sorted(app.name for app in examples)
    assert app_names(device) == names and "pomodoro" in names
    Screen(device).open("2048")
    Screen(device).find("New game")
    for name in names:
        assert device.request("app_run", name=name, allow=True)["ready"]
        assert device.request("app_delete", name=name)["ok"]
    device.power_cycle()
    assert app_names(device) == []

    boots = device.simulator.boots
    device.request("factory_reset", confirm="erase")
    device.wait_for(lambda: device.simulator.boots > boots)
    device.simulator.wait_until_ready()
    assert app_names(device) == names


def test_an_upload_appears_whatever_it_is_called(screen):
    lan = Lan(screen.device)
    screen.home()

    def upload(name, data=FRIEND):
        return lan.request("PUT", "/api/files/content?path=/flash/apps/" + quote(name), data).json

    assert upload("Friend (1).py") == {"ok": True, "path": "/flash/apps/friend-1.py"}
    screen.device.wait_for(lambda: "Friend 1" in screen.texts(all=True))  # With no tap at all.
    screen.open("Friend 1")
    screen.find("Hello")
    for name in ("Friend.PY", "Café Menu.py", "Cre\u0300me.py", "v1.2.py.txt", "My Game/Main.py"):
        assert upload(name)["ok"]
    names = ["cafe-menu", "creme", "friend", "friend-1", "my-game", "v1-2"]
    assert app_names(screen.device) == names
    assert "would replace /flash/apps/friend.py" in upload("FRIEND.py", b"pass")["detail"]
    assert "Install it from" in upload("tides.tabapp", package())["detail"]
    assert "would hide my-game.py" in upload("my-game.py")["detail"]
    assert "is no app" in upload("friend.pyw")["detail"]
    assert set(stored(screen.device).values()) == {FRIEND}


def test_the_commands_take_such_names_too(device, kit, tmp_path):
    (tmp_path / "Friend (1).py").write_bytes(FRIEND)
    assert kit.json("put", "apps/", "Friend (1).py")["path"] == "/flash/apps/friend-1.py"
    folder = write_folder(tmp_path / "Tide Table v1.2", tides())
    assert kit.json("put", "apps/", folder)["path"] == "/flash/apps/tide-table-v1-2"
    assert "Pushed friend " in kit("app", "push", "Friend (1).py").err
    assert app_names(device) == ["friend", "friend-1", "tide-table-v1-2"]
    assert "until it has a main.py" in kit("put", "apps/", folder / "data").err
    (tmp_path / "游戏.py").write_bytes(FRIEND)
    assert "Rename it" in kit.failure("app", "push", "游戏.py")


def plant(names):
    from system import files

    files.make_folders("/flash/apps")
    for name in names:
        files.write_atomic("/flash/apps/" + name, name.encode())


def test_what_was_left_under_such_a_name_appears_and_no_example_joins_it(boot, micropython):
    device = boot(on=False, examples=True)
    micropython.flash = device.simulator.state.flash
    micropython(plant, ["Friend (1).py", "Taken.py", "taken.py", "a.zip"])
    device.power_on()
    assert app_names(device) == ["friend-1", "taken"]
    assert set(stored(device)) == {"friend-1.py", "Taken.py", "taken.py", "a.zip"}
