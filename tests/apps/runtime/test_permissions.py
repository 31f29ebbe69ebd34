"""Anything past UI and state needs the person's yes."""

import json

import pytest

from tests.harness.model_server import call, say
from tests.harness.raw_server import RawServer


def attempt(expression):
    """An app that shows what the expression gives, or raises, at each tap."""
    return f"""
        shown, tries = ui.label(""), []
        def attempt():
            try:
                result = {expression}
            except OSError as error:
                result = type(error).__name__ + " " + str(error)
            tries.append(1)
            ui.set_text(shown, "%d: %s" % (len(tries), result))
        ui.button("Try", on_tap=attempt)
    """


def redirect(location):
    return f"HTTP/1.1 302 Found\r\nLocation: {location}\r\nContent-Length: 0\r\n\r\n".encode()


@pytest.fixture
def site():
    with RawServer() as server:
        yield server


def test_a_site_is_asked_for_once_then_shown_and_revoked_in_settings(apps, screen, device, site):
    wish = f"Exchange data with 127.0.0.1:{site.port}"
    apps.show(attempt(f"claw.http.post('{site.origin}/a', json={{'é': 1}})['text']"))
    screen.tap("Try")
    screen.wait_for_text(wish)
    assert not site.requests
    screen.tap("Allow")
    screen.wait_for_text("1: ok")
    assert json.loads(site.requests[0].body) == {"é": 1}
    device.power_cycle()
    screen.open("Demo")
    screen.tap("Try")
    screen.wait_for_text("1: ok")

    screen.open("Settings")
    screen.scroll_to("Apps")
    screen.tap("Apps")
    screen.tap("Demo")
    screen.wait_for_text(wish)
    screen.tap("Revoke")
    screen.open("Demo")
    screen.tap("Try")
    screen.tap("Deny")
    screen.wait_for_text("1: PermissionError")
    screen.tap("Try")  # It is not asked about twice.
    screen.wait_for_text("2: PermissionError")
    assert len(site.requests) == 2
    audit = [e for e in device.request("audit")["entries"] if e["tool"] == "app_permission"]
    assert [entry["decision"] for entry in audit] == ["deny", "deny", "always"]


def test_a_grant_does_not_pass_to_edited_source_or_another_site(apps, screen, device):
    with RawServer() as other, RawServer(redirect("/b"), redirect(other.origin)) as site:
        header = f"# permissions: http:127.0.0.1:{site.port}\n"
        source = attempt(f"claw.http.get('{site.origin}')['status']")
        apps.show(source, header=header, allow=True)
        screen.tap("Try")
        screen.wait_for_text("1: 302")
        assert (len(site.requests), other.connections) == (2, 0)
        apps.show(source + "    # edited", header=header)
        screen.tap("Try")
        screen.wait_for_text("Demo wants to")


def test_a_bad_byte_in_a_reply_spoils_no_other(apps, screen):
    body = "Škoda ".encode() + b"\xff"
    with RawServer(b"HTTP/1.1 200 OK\r\nContent-Length: 8\r\n\r\n" + body) as site:
        source = attempt(f"claw.http.get('{site.origin}')['text'].replace(chr(0xFFFD), 'bad')")
        apps.show(source, header=f"# permissions: http:127.0.0.1:{site.port}\n", allow=True)
        screen.tap("Try")
        screen.wait_for_text("1: Škoda bad")


def test_a_hidden_app_asks_by_banner_and_a_kill_withdraws_it(apps, screen, device, site):
    apps.install(f"ui.label(claw.http.get('{site.origin}')['text'])")
    started = device.tool("app_start", name="demo")
    assert (started["ready"], started["asking"]) == (False, [f"http:127.0.0.1:{site.port}"])
    screen.tap("Demo needs your permission")
    screen.wait_for_text("Demo wants to")
    device.tool("app_stop")
    screen.wait_until_gone("Demo wants to")
    assert not site.requests
    audit = [e for e in device.request("audit")["entries"] if e["tool"] == "app_permission"]
    assert [(entry["decision"], entry["by"]) for entry in audit] == [("deny", "cancel")]


def test_allow_stays_off_until_the_screen_is_left_alone(apps, screen, device):
    screen.touch("down", 530, 1165)  # Where Allow will be.
    apps.run("ui.label('1: ' + claw.tools.call('get_status')['board'])")
    screen.wait_for_text("Demo wants to")
    began = device.tool("get_status")["uptime_s"]
    device.wait_for(lambda: device.tool("get_status")["uptime_s"] >= began + 2)
    assert [widget for widget in screen.tree()["widgets"] if widget.get("enabled") is False]
    screen.touch("up")
    screen.tap("Allow")
    screen.wait_for_text("1: sim")


def test_a_destructive_call_asks_each_time_and_some_tools_are_barred(apps, screen, device):
    device.tool("notes", action="append", name="diary", text="Dear diary")
    header = "# permissions: tool:notes, tool:app_delete\n"
    apps.show(
        attempt("claw.tools.call('notes', action='read', name='diary')['text']"),
        "a",
        header,
        allow=True,
    )
    screen.tap("Try")
    screen.wait_for_text("1: Dear diary")
    apps.show(attempt("claw.tools.call('app_delete', name='a')"), "b", header, allow=True)
    screen.tap("Try")
    screen.wait_for_text("an app cannot use app_delete")
    apps.show(
        attempt("claw.tools.call('notes', action='delete', name='diary')"), "c", header, allow=True
    )
    screen.tap("Try")
    screen.wait_for_text("Delete the note “diary”")
    screen.tap("Deny")
    screen.wait_for_text("1: PermissionError")
    assert device.call_tool("notes", action="read", name="diary")["ok"]


def test_the_agent_does_nothing_risky_for_an_app(apps, screen, device, model):
    device.configure_model(model.url)
    device.tool("notes", action="append", name="diary", text="Dear diary")
    model.script(call("notes", action="delete", name="diary"), say("I may not"))
    apps.show(
        attempt("claw.agent.ask('Delete the diary')"), header="# permissions: agent\n", allow=True
    )
    screen.tap("Try")
    screen.wait_for_text("1: I may not")
    assert model.requests[-1]["messages"][-1]["content"].startswith("denied")
    assert not screen.shows("Reply ready")
