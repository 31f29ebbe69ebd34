"""The stored file of the pins."""

from system.stored import SYSTEM, Stored

PINS = Stored(SYSTEM + "/pins.json", version=1, is_portable=True)
