"""A package installs from an address, the card, a computer or the Web UI, once it has been seen."""

import hashlib

from playwright.sync_api import expect

from tabclaw import packing, transfer
from tabclaw.paths import TREE
from tests.harness.card import Computer
from tests.harness.command import Terminal
from tests.harness.lan import Lan
from tests.harness.model_server import call, say
from tests.harness.packages import (
    app_names,
    granted,
    install,
    package,
    stored,
    tides,
    write_folder,
    zipped,
)
from tests.harness.raw_server import RawServer, answer
from tests.harness.screen import Screen


def open_installer(screen):
    screen.open("Settings")
    screen.scroll_to("Apps")
    screen.tap("Apps")
    screen.tap("Install an app")


def test_from_an_address_on_the_screen_and_an_update_that_asks_for_more(screen):
    device, greedy = screen.device, package(version="2.0", permissions="http:tides.test, agent")
    moved = answer("", status=302, location="/files/9")
    page = answer("<!DOCTYPE html><p>Download", "text/html")
    answers = [answer("", status=404), page, moved, answer(package()), answer(greedy)]
    with RawServer(*answers) as server:
        open_installer(screen)
        screen.keys(server.origin + "/tides.tabapp", "Enter")
        for refusal in ("HTTP 404", "it is a web page"):
            screen.wait_for_text(refusal)
            screen.tap("back")
            screen.tap("See what it asks for")
        screen.wait_for_text("Exchange data with tides.test")
        assert screen.shows("Version 1.0") and screen.shows("Not signed")
        assert (app_names(device), screen.findings()) == ([], [])
        screen.tap("Install")
        screen.find("Open")
        assert granted(device) == ["http:tides.test"]

        screen.tap("back")
        screen.tap("See what it asks for")
        screen.wait_for_text("It replaces Tide table 1.0")
    texts = screen.texts()
    assert texts[texts.index("This version also wants to") + 1].startswith("Ask the agent")
    assert granted(device) == ["http:tides.test"]
    screen.tap("Update")
    screen.tap("Open")
    screen.wait_for_text("High at noon")
    assert granted(device) == ["http:tides.test", "agent"]
    entries = device.request("audit")["entries"]
    installs = [(each["summary"], each["by"]) for each in entries if each["tool"] == "app_install"]
    assert sorted(installs) == [(f"Install the app tides {v}", "person") for v in ("1.0", "2.0")]


def test_the_agent_only_offers_an_address(screen, model):
    device = screen.device
    device.configure_model(model.url)
    with RawServer(answer(package())) as server:
        address = server.origin + "/tides.tabapp"
        model.script(call("app_install", url=address), say("Tap the banner."))
        (receipt,) = device.ask("Install " + address)["receipts"]
        assert "waits on the device's screen" in receipt["text"]
        assert (server.requests, app_names(device)) == ([], [])
        screen.tap("Install an app?")
        screen.tap("Install")
    screen.find("Open")
    assert granted(device) == ["http:tides.test"]
    assert not device.call_tool("app_install", url="file:///flash/tides.tabapp")["ok"]


def test_from_the_card_in_files_and_in_settings(boot):
    device = boot(on=False)
    lone = "# title: Friend\r\nimport claw\r\nclaw.ui.label('Héllo')\r\n".encode("utf-8-sig")
    Computer(device).format({"agent/Tides (1).TABAPP": package(), "Friend (1).py": lone})
    device.power_on()
    screen = Screen(device)
    screen.open("Files")
    screen.tap("Agent")
    screen.tap("Tides (1).TABAPP")
    screen.tap("Install")
    screen.tap("Open")
    screen.wait_for_text("High at noon")

    open_installer(screen)
    screen.tap("Friend (1).py")
    screen.wait_for_text("It asks for nothing")
    screen.tap("Install")
    screen.tap("Open")
    screen.wait_for_text("Héllo")
    assert app_names(device) == ["friend", "tides"]


def test_a_yes_comes_after_every_wish_however_low_the_screen(screen):
    sites = ", ".join(f"http:site{number}.test" for number in range(7))
    transfer.write(
        screen.device.link, "/sdcard/agent/a.tabapp", package(permissions=sites + ", agent")
    )
    open_installer(screen)
    screen.tap("agent/a.tabapp")
    screen.wait_for_text("site0.test")
    screen.turn("landscape")
    assert not screen.shows("Ask the agent") and "Install" not in screen.texts()
    assert screen.texts(all=True)[-1] == "Install"


def test_from_the_web_ui_which_cannot_grant(phone, device, tmp_path):
    lan = Lan(device)
    phone.goto(f"{lan.url}/#{device.request('pairing', op='code')['code']}")
    phone.get_by_role("link", name="Apps").click()
    phone.get_by_role("button", name="Install an app").click()
    file = tmp_path / "tides (1).tabapp"
    file.write_bytes(package(version="<img src=x>"))
    phone.locator("input[type=file]").set_input_files(file)
    expect(phone.get_by_text("Exchange data with tides.test")).to_be_visible()
    assert app_names(device) == []
    phone.get_by_role("button", name="Install", exact=True).click()
    expect(phone.get_by_role("button", name="Tide table <img src=x>")).to_be_visible()
    assert granted(device) == []

    with RawServer(*[answer(package(version="2.0"))] * 2) as server:
        phone.get_by_role("button", name="Install an app").click()
        phone.get_by_label("Address").fill(server.origin + "/t")
        phone.get_by_role("button", name="See what it asks for").click()
        phone.get_by_role("button", name="Update", exact=True).click()
        expect(phone.get_by_role("button", name="Tide table 2.0")).to_be_visible()

    accept = hashlib.sha256(package()).hexdigest()
    path = f"/api/install?accept={accept}&allow=true"
    assert lan.request("POST", path, package(), paired=False).status == 401
    assert lan.ok("POST", path, package())["installed"] and granted(device) == []


def test_the_command_asks_first_and_again_only_for_more(device, kit, tmp_path):
    def pack(**changes):
        write_folder(tmp_path / "tides", tides(**changes))
        assert kit("app", "pack", "tides").out == "Wrote tides.tabapp\n"

    pack()
    refusal = kit.failure("app", "install", "tides.tabapp")
    assert "Tide table 1.0 (tides)\nIt asks to:\n  - Exchange data with tides.test\n" in refusal
    assert "--yes" in refusal and stored(device) == stored(device, "/flash/tmp") == {}
    with device.port_released(), Terminal("tabclaw", "app", "install", "tides.tabapp") as terminal:
        terminal.answer("Install it?", "y")
        assert terminal.status() == 0

    pack(version="1.1", words="Low at six")
    assert kit.json("app", "install", "tides.tabapp")["version"] == "1.1"
    assert granted(device) == ["http:tides.test"]
    pack(version="2.0", permissions="microphone")
    assert "while it is open (new)" in kit.failure("app", "install", "tides.tabapp")
    assert stored(device)["tides/data/tides.txt"] == b"Low at six"

    kit("put", "/sdcard/agent/", "tides.tabapp")
    kit("app", "install", "/sdcard/agent/tides.tabapp", "--yes")
    assert granted(device) == ["microphone"]

    device.request("app_push", name="mine", source="print('my own work')")
    with RawServer(answer(package("mine", permissions=""))) as server:
        assert "It replaces Mine," in kit.failure("app", "install", server.origin + "/a.tabapp")


def test_an_update_replaces_every_file_and_keeps_the_saved_values(device):
    counts = b"import claw\nn = claw.state.get('n', 0) + 1\nclaw.state.set('n', n)\nprint(n)\n"
    versions = [
        {"main.py": counts},
        {"main.py": counts, "old.py": b""},
        {"main.py": counts, "new/data": b"\x00\xff"},
        {"main.py": counts + b"# Alone again\n"},
    ]
    for number, files in enumerate(versions, 1):
        assert install(device, packing.App("count", files).package())["installed"]
        assert device.request("app_run", name="count")["output"].strip() == str(number)
        inside = {f"count/{path}": data for path, data in files.items()}
        assert stored(device) == (inside if len(files) > 1 else {"count.py": files["main.py"]})


def test_a_zip_as_people_make_it_and_a_package_of_format_1_are_taken(device):
    files = tides()
    litter = [("__MACOSX/._main.py", "x"), (".DS_Store", "x"), ("__pycache__/a.pyc", "x")]
    windows = [("Tide Table\\" + path.replace("/", "\\"), data) for path, data in files.items()]
    github = [("repo-main/README.md", "x")] + [("repo-main/sea/" + p, d) for p, d in files.items()]
    shouting = [("Main.PY" if path == "main.py" else path, data) for path, data in files.items()]
    for data, file_name, name in [
        (zipped(*files.items(), *litter), "Marée (2).zip", "maree"),
        (zipped(("Tide Table/", ""), *windows), "a.zip", "tide-table"),
        (zipped(*github), "main.zip", "sea"),
        (zipped(*shouting), "LOUD.ZIP", "loud"),
        ((TREE / "tests/formats/app-1.tabapp").read_bytes(), "download", "tides"),
    ]:
        assert install(device, data, file_name).get("name") == name
        assert stored(device, "/flash/apps/" + name) == files


def test_a_signed_folder_waits_and_then_updates_by_itself(screen, kit, tmp_path):
    folder = write_folder(tmp_path / "tides", tides())
    kit("app", "pair")
    assert "waits" in kit("app", "push", folder, "--lan").err
    screen.tap("An app was pushed")
    screen.tap("Install")
    screen.wait_for_text("App installed")
    write_folder(folder, tides(words="Low at six"))
    assert "Installed" in kit("app", "push", folder, "--lan").err
    assert transfer.read(screen.device.link, "/flash/apps/tides/data/tides.txt") == b"Low at six"
    assert kit("app", "pack", folder).out == "Wrote tides.tabapp\nWrote tides.tabclaw.json\n"
