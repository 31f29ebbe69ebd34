"""The events of the device's sensors."""

from typing import TYPE_CHECKING, TypedDict

from system.events import Kind

if TYPE_CHECKING:
    from system.events import Named

    class Sensing(TypedDict):
        active: bool
        owner: str

    class Battery(TypedDict):
        state: str
        percent: int | None
        low: bool


CAMERA: Kind[Sensing] = Kind("camera")
MICROPHONE: Kind[Sensing] = Kind("microphone")
GESTURE: Kind[Named] = Kind("gesture")
BATTERY: Kind[Battery] = Kind("battery")
