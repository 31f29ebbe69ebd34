"""Fills a device's flash as its owner's files would."""


def _fill():
    from system import files

    for size in (500_000, 30_000, 3000):
        try:
            for number in range(100):
                files.write_atomic(f"/flash/{size}-{number}", bytes(size))
        except OSError:
            pass


def fill_flash(device, micropython):
    """Up to the reserve. The device restarts."""
    device.power_off()
    micropython.flash = device.simulator.state.flash
    micropython(_fill)
    device.power_on()
