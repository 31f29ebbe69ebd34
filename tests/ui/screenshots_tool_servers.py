"""Signing in to a tool server."""

from playwright.sync_api import expect

from tests.firmware.features.mcp_client.authority import GuardedServer
from tests.harness.shots import ALL


def test_signing_in(screen, phone, shots):
    server = GuardedServer()
    try:
        fields = {"name": "home", "url": server.url, "summary": "Lights and heating"}
        screen.device.request("mcp_server", op="add", **fields)
        screen.open("Settings")
        screen.scroll_to("Tool servers")
        for target in ("Tool servers", "home", "Sign in"):
            screen.tap(target)
        screen.wait_for_text("/oauth#")
        phone.goto(next(text for text in screen.texts() if "/oauth#" in text))
        expect(phone.get_by_text("Continue")).to_be_visible()
        shots.take(screen, "sign-in-code")
        phone.screenshot(path=ALL / "sign-in-phone.png")
        phone.get_by_text("Continue").click()
        phone.get_by_text("Allow").click()
        screen.tap("Done")
        screen.tap("Test")
        screen.wait_for_text("4 tools")
        shots.take(screen, "signed-in")
        shots.publish("sign-in", "sign-in-code", "sign-in-phone", "signed-in")
    finally:
        server.close()
