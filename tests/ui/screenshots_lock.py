"""The PIN and the factory reset: `make screenshots`."""

from tests.harness.locking import PIN, type_pin


def test_lock(new_screen, model, shots):
    screen, device = new_screen, new_screen.device
    screen.tap("Get started")
    screen.tap("Continue")
    device.configure_model(model.url)
    screen.find("Not now")
    shots.take(screen, "pin-offer")
    screen.tap("Set a PIN")
    type_pin(screen)
    screen.wait_for_text("Enter it again")
    screen.keys(PIN[:3])
    shots.take(screen, "pin-again")
    screen.keys(PIN[3:], "Enter")
    device.wait_for(lambda: device.request("hello").get("locked"))
    device.link.unlock(PIN)
    screen.open("Settings")
    screen.scroll_to("Factory reset")
    shots.take(screen, "pin-rows")
    screen.tap("Factory reset")
    shots.take(screen, "reset")
    screen.tap("Cancel")
    screen.tap("PIN lock")
    shots.take(screen, "pin")
    screen.tap("Lock now")
    screen.wait_for_text("Enter the PIN")
    device.tool("schedule", action="add", in_sec=1, do="remind", prompt="Call the bank")
    screen.find("Dismiss")
    shots.take(screen, "locked-alarm")
    screen.tap("Dismiss")
    for _ in range(5):
        type_pin(screen, "0000")
        screen.wait_for_text("rong PIN")
    screen.wait_for_text("Try again in")
    shots.take(screen, "locked")
    screen.tap("Forgot the PIN?")
    shots.take(screen, "reset-forgotten")
