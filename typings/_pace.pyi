"""The simulator's --device-speed (boards/sim/port/modpace.c). Without it, nothing is charged."""

def calibrate(work: int, computer_ns: int, /) -> None:
    """Starts the device's clock, given the counted work and the time of one pystone."""

def worked(what: str, computer_ns: int, /) -> None:
    """Charges work that took this computer so long, in another process."""

def spent(what: str, device_us: int, /) -> None:
    """Charges work that the simulator does not do at all."""

def flushed(frame_bytes: int, /) -> None: ...
def ballast(size: int, /) -> bytearray | None:
    """Stands for what LVGL would keep in the collected heap."""
