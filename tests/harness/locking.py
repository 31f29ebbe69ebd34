"""Gives a simulated device a PIN, and types it."""

import shutil

PIN = "739182"


def _store(digits):
    from system import pin

    pin.store(digits)


def plant_pin(device, micropython):
    """Before its first boot."""
    micropython(_store, PIN)
    shutil.copy(micropython.flash.with_name("nvs.img"), device.simulator.state.folder)


def type_pin(screen, digits=PIN):
    """On a real keyboard, which needs no open link."""
    screen.keys(digits, "Enter")
