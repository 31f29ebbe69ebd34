"""More channels than sockets: the screen and the Web UI say so, and the next in line follows."""

from playwright.sync_api import expect

from tests.channels.remote.post_office import TOKEN
from tests.harness.lan import channel, turn_on

TOO_MANY = "The device can keep 8 connections, and these channels need 9. Turn 1 off."


def test_settings_and_the_web_ui_say_when_too_many_are_on(device, office, lan, screen, phone):
    values = {"token": TOKEN, "url": office.origin}
    turn_on(device, "mcp")
    for number in range(1, 8):
        turn_on(device, f"post{number}", **values)
    assert device.request("channels")["crowding"] == ""
    device.request("channel_config", name="post8", values=values)
    device.wait_for(lambda: channel(device, "post8")["state"] == "failed")
    screen.open("Settings")
    screen.scroll_to("Too many are on")
    screen.tap("Channels")
    screen.wait_for_text(TOO_MANY)

    phone.add_init_script(f"localStorage.token = '{lan.token}'")
    phone.goto(lan.url + "/#channels")
    expect(phone.get_by_text(TOO_MANY)).to_be_visible()
    phone.get_by_role("switch", name="Post 2").click()
    device.wait_for(lambda: channel(device, "post8")["state"] == "online")
    expect(phone.get_by_text(TOO_MANY)).to_be_hidden()
    screen.wait_until_gone(TOO_MANY)


def test_a_browser_sees_no_field_and_switches_only_what_is_set_up(device, office, lan):
    turn_on(device, "post1", token=TOKEN, url=office.origin)
    assert office.origin.encode() not in lan.request("GET", "/api/channels").body
    for name, enabled in (("mcp", True), ("web", False)):
        assert lan.request("PUT", f"/api/channels/{name}", {"enabled": enabled}).status == 403
    for enabled in (False, True):
        lan.ok("PUT", "/api/channels/post1", {"enabled": enabled})
        assert channel(device, "post1")["enabled"] == enabled
