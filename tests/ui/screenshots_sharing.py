"""The examples on a new device, and the installing of a package."""

from playwright.sync_api import expect

from tests.harness.card import Computer
from tests.harness.lan import Lan
from tests.harness.packages import install, package
from tests.harness.screen import Screen
from tests.harness.shots import ALL

UPDATE = {"version": "2.0", "permissions": "http:tides.test, tool:notes"}


def test_installing(boot, shots):
    device = boot(on=False, examples=True)
    card = {"tides.tabapp": package(), "agent/tides (1).tabapp": package(**UPDATE), "a.zip": b""}
    Computer(device).format(card)
    device.power_on()
    screen = Screen(device)

    def take(name, once_there):
        screen.find(once_there)
        assert screen.findings() == []
        shots.take(screen, "sharing-" + name)

    screen.open("Settings")
    screen.scroll_to("Apps")
    screen.tap("Apps")
    take("apps", "Install an app")
    screen.tap("Install an app")
    take("choose", "tides.tabapp")
    screen.tap("a.zip")
    take("refused", "Not installed")
    screen.tap("back")
    screen.tap("tides.tabapp")
    take("review", "Once installed, it may")
    screen.tap("Install")
    take("installed", "Open")
    screen.open("Files")
    screen.tap("Agent")
    screen.tap("tides (1).tabapp")
    take("update", "Update")
    device.request("app_run", name="dashboard")
    take("permission", "Allow")
    screen.home()
    take("home", "Counter")
    shots.publish("sharing", "sharing-choose", "sharing-review", "sharing-update")


def test_installing_from_a_phone(device, phone, tmp_path):
    install(device, package())
    phone.goto(f"{Lan(device).url}/#{device.request('pairing', op='code')['code']}")
    phone.get_by_role("link", name="Apps").click()
    expect(phone.get_by_role("button", name="Install an app")).to_be_visible()
    phone.screenshot(path=ALL / "sharing-web-apps.png")
    phone.get_by_role("button", name="Install an app").click()
    expect(phone.get_by_label("Address")).to_be_visible()
    phone.screenshot(path=ALL / "sharing-web-choose.png")
    (tmp_path / "tides.tabapp").write_bytes(package(**UPDATE))
    phone.locator("input[type=file]").set_input_files(tmp_path / "tides.tabapp")
    expect(phone.get_by_role("button", name="Update")).to_be_visible()
    phone.screenshot(path=ALL / "sharing-web-review.png")
