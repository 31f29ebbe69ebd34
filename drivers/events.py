"""The events of the device's sensors."""

from typing import TYPE_CHECKING, TypedDict

from system.events import EventKind

if TYPE_CHECKING:
    from system.events import Named

    class Sensed(TypedDict):
        active: bool
        owner: str

    class Sensing(Sensed, total=False):
        is_refused: bool  # The owner has turned it off, on the indicator.

    class BatteryState(TypedDict):
        state: str
        percent: int | None
        low: bool


CAMERA: EventKind[Sensing] = EventKind("camera")
MICROPHONE: EventKind[Sensing] = EventKind("microphone")
OVERHEARING: EventKind[Sensing] = EventKind("overhearing")  # For a wake word.
GESTURE: EventKind[Named] = EventKind("gesture")
BATTERY: EventKind[BatteryState] = EventKind("battery")
