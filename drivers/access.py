"""The refusals that the camera, the audio path, the IMU and the buses have in common."""

from typing import TYPE_CHECKING

from drivers.devices import Devices, Unavailable, unavailable
from system import log
from system.errors import HardwareError

if TYPE_CHECKING:
    from machine import SDCard


def card_slot(devices: Devices) -> SDCard | None:
    """None if it is dead."""
    try:
        slot: SDCard = devices.get("card")
        return slot
    except Unavailable as error:
        log.warning(error.message)
        return None


def failure(part: str, error: OSError) -> HardwareError:
    return HardwareError("unavailable", str(unavailable(part, error)))


def busy(part: str, owner: str) -> HardwareError:
    return HardwareError("busy", f"The {part} is in use by {owner}. Try again when that ends.")


def cancelled(part: str) -> HardwareError:
    return HardwareError("cancelled", f"The {part} was turned off.")
