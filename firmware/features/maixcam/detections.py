"""What the cameras saw lately, and the tool with which the agent reads it."""

from typing import TYPE_CHECKING

from system import text
from system.events import TRIGGER
from tools_registry import schema
from tools_registry.tool import READ, Action, Group, Tool

if TYPE_CHECKING:
    from agent.turn import Turn
    from system.clock import Clock
    from system.events import Events
    from system.shapes import JsonIn, JsonOut

KEPT = 20
GROUP = "maixcam"
_MAX_CLASS_BYTES = 32
_MAX_NUMBER = 10**6
_SAME_SIGHTING_S = 5  # A camera reports every frame.


class Detections:
    """The latest sightings, newest first."""

    def __init__(self, clock: Clock, events: Events) -> None:
        self._clock = clock
        self._events = events
        self._recent: list[JsonOut] = []
        self._last_at_s: dict[str, int] = {}

    def add(self, camera: str, data: JsonIn) -> None:
        now_s = self._clock.uptime_s()
        if now_s - self._last_at_s.get(camera, -_SAME_SIGHTING_S) < _SAME_SIGHTING_S:
            return
        self._last_at_s[camera] = now_s
        kind = text.one_line(str(data.get("class_name") or "person"), _MAX_CLASS_BYTES)
        numbers = {key: data[key] for key in ("score", "x", "y", "w", "h") if _is_number(data, key)}
        moment = self._clock.iso() if self._clock.is_set else None
        sighting = {"time": moment, "camera": camera, "class_name": kind} | numbers
        self._recent = [sighting] + self._recent[: KEPT - 1]
        facts = [f"{key} {numbers[key]:g}" for key in sorted(numbers)]
        detail = ", ".join([kind, "camera " + camera] + facts)
        self._events.emit(TRIGGER, {"name": "person_detected", "detail": detail})

    def group(self) -> Group:
        async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
            return {"detections": self._recent}

        tool = Tool(
            "maixcam_detections",
            "List what the MaixCAM cameras detected since they were turned on, newest first. "
            "To act on the next one, schedule a job on the event person_detected.",
            schema.record(),
            lambda arguments: Action(READ, "Read the MaixCAM's detections"),
            run,
        )
        return Group(GROUP, "who the MaixCAM cameras saw lately", [tool])


def _is_number(data: JsonIn, key: str) -> bool:
    return type(data.get(key)) in (int, float) and abs(data[key]) < _MAX_NUMBER
