"""Pictures of the channels' screens, the Web UI and the set-up page: `make screenshots`."""

import io

from PIL import Image
from playwright.sync_api import expect

from tests.harness.lan import turn_on
from tests.harness.model_server import call, say
from tests.harness.shots import ALL


def test_channels(screen, phone, model, shots):
    def take_page(name):
        phone.wait_for_timeout(700)
        Image.open(io.BytesIO(phone.screenshot())).save(ALL / f"{name}.png", optimize=True)

    def code():
        screen.wait_for_text("Works once")
        return next(text for text in screen.texts() if text.isdigit())

    device = screen.device
    device.configure_model(model.url)
    turn_on(device, "mcp")
    turn_on(device, "web")
    url = device.request("channels")["lan"]
    phone.goto(url)  # The device has then made the certificate that its pages show.
    screen.open("Settings")
    screen.scroll_to("Channels")
    screen.tap("Channels")
    shots.take(screen, "channels")
    screen.tap("Web UI")
    shots.take(screen, "channel")
    screen.tap("Pair")
    screen.tap("A desktop agent")
    shots.take(screen, "pair-agent")
    screen.tap("Done")
    screen.tap("Me")
    shots.take(screen, "pair")
    take_page("web-pair")
    phone.get_by_label("Code").fill(code())
    phone.keyboard.press("Enter")
    for target in ("Done", "back", "Paired"):
        screen.tap(target)
    shots.take(screen, "paired")

    model.script(
        call("notes", action="append", name="shopping", text="eggs"),
        say("Eggs are on your shopping note."),
        call("notes", action="delete", name="shopping"),
    )
    for text, shown in (("Add eggs to my list", "Eggs are"), ("Now clear it", "Allow this?")):
        phone.get_by_label("Message").fill(text)
        phone.get_by_role("button", name="Send").click()
        expect(phone.get_by_text(shown)).to_be_visible()
    take_page("web-chat")
    phone.get_by_role("button", name="Stop").click()
    device.request("fs_write", path="/flash/apps/dice.py", text="# title: Dice\n")
    for prompt, cron in (("Read me the weather", "30 7 * * 1-5"), ("Water the ferns", "0 9 * * 6")):
        device.tool("schedule", action="add", kind="cron", cron_expr=cron, prompt=prompt)
    for tab in ("Files", "Apps", "Skills", "Schedules", "Tools"):
        phone.get_by_role("link", name=tab).click()
        if tab == "Files":
            phone.get_by_text("/flash", exact=True).click()
            phone.get_by_role("button", name="memory").click()
        take_page("web-" + tab.lower())

    screen.tap("close")
    screen.open("Settings")
    screen.scroll_to("Configure from computer")
    screen.tap("Configure from computer")
    phone.goto(f"{url}/setup#{code()}", wait_until="commit")
    phone.get_by_label("Service").first.select_option(index=1)
    phone.get_by_label("API key").first.fill("sk-example-0123456789")
    take_page("web-setup")
    phone.get_by_role("button", name="Send to the device").click()
    screen.find("Save")
    shots.take(screen, "computer-review")
    screen.tap("Discard")
    screen.tap("Start again")
    code()
    shots.take(screen, "computer")
    shots.publish("channels", "channels", "pair", "paired")
    shots.publish("web-ui", "web-chat", "web-files", "web-schedules", "web-tools")
    shots.publish("configure", "computer", "web-setup", "computer-review")
