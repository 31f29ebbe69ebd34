"""Pictures of Settings, Pins."""


def test_pins(screen, shots):
    device = screen.device
    device.tool("gpio", action="write", pin=53, value=1, name="fan")
    device.tool("gpio", action="watch", pin=54, name="door")
    device.tool("gpio", action="pwm", pin=2, value=40, name="lamp")
    screen.open("Settings")
    screen.scroll_to("Pins")
    shots.take(screen, "pins-row")
    screen.tap("Pins")
    screen.wait_for_text("G16")
    shots.take(screen, "pins")
    screen.tap("G53 · fan")
    screen.tap("As it was")
    screen.tap_at(640, screen.find("Drive it")["y"] + 16)
    screen.find("Release")
    shots.take(screen, "one-pin")
