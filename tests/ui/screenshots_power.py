"""The battery and the Power page: `make screenshots`."""


def test_power(screen, shots):
    screen.open("Settings")
    screen.scroll_to("Power")
    screen.tap("Power")
    screen.wait_for_text("Charging")
    shots.take(screen, "power")
    screen.tap("On battery")
    shots.take(screen, "power-timer")
    screen.tap("back")
    battery = screen.device.hardware.battery
    battery.percent, battery.is_plugged_in = 9, False
    screen.wait_for_text("Battery low")
    screen.tap("Power off")
    shots.take(screen, "power-off")
