"""The BMI270 and its gestures (drivers/imu). A chip that fails raises OSError."""

from array import array

def start() -> None:
    """Blocks its thread."""

def stop() -> None: ...
def read_into(sample: array[int], /) -> None:
    """Six 32-bit values: acceleration in milli-g, then rotation in millidegrees a second."""

def millidegrees() -> int: ...
def take_gesture() -> str | None:
    """Looks through up to 0.64 s of the movement that the chip has queued."""
