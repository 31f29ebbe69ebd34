"""The device's events: how they are delivered, and those of the lowest layer."""

import asyncio
from typing import TYPE_CHECKING, Any, Callable, Generic, Never, TypedDict, TypeVar

from system import log, waiting

if TYPE_CHECKING:
    from typing import TypeAlias, Union

    from system.shapes import JsonOut

    Payload = TypeVar("Payload", bound=JsonOut)

    class EventKind(str, Generic[Payload]):
        """An event's name. Its parameter is the shape of its payload."""

    # The second arm matches nothing. It has mypy take the shape from the kind, not the literal.
    Shaped: TypeAlias = Union[Payload, Callable[[Payload], Never]]  # noqa: UP007

    class Empty(TypedDict):
        pass

    class Text(TypedDict):
        text: str

    class Trouble(Text, total=False):
        session_id: int
        request_id: int

    class State(TypedDict):
        state: str

    class Named(TypedDict):
        name: str

    class SettingsChanged(TypedDict):
        keys: list[str]

    class ClockSet(TypedDict):
        step_s: int

    class Trigger(Named, total=False):
        detail: str

else:
    EventKind = str  # So a kind takes no heap.

BOOTED: EventKind[Empty] = EventKind("booted")  # Every feature is attached.
ERROR: EventKind[Trouble] = EventKind("error")  # For the owner to read.
STATUS: EventKind[Text] = EventKind("status")  # A host's line for the status bar.
SETTINGS_CHANGED: EventKind[SettingsChanged] = EventKind("settings_changed")
CLOCK_SET: EventKind[ClockSet] = EventKind("clock_set")
SCREEN_LOCK: EventKind[State] = EventKind("screen_lock")  # locked or unlocked
SCREEN_SLEEP: EventKind[State] = EventKind("screen_sleep")  # asleep or awake
SCREEN_TURN: EventKind[Empty] = EventKind("screen_turn")
WIFI: EventKind[State] = EventKind("wifi")
CARD: EventKind[State] = EventKind("card")
TRIGGER: EventKind[Trigger] = EventKind("trigger")  # Something that a job may wait for.

_EVERY_KIND = "*"


class Events:
    """Delivers each event at once to the listeners of its kind, in the order of subscribing.

    Each way to subscribe returns the function that ends the subscription.
    """

    def __init__(self) -> None:
        # Tuples, so that a listener may subscribe or leave during `emit`.
        self._listeners: dict[str, tuple[Callable[[Any], object], ...]] = {}
        # Each gives names that a feature may raise as a TRIGGER, for a job to wait for.
        self.trigger_names: list[Callable[[], list[str]]] = []

    def on(
        self, kind: EventKind[Payload], listener: Callable[[Payload], object]
    ) -> Callable[[], None]:
        return self._subscribe((kind,), listener)

    def after(self, kinds: tuple[str, ...], action: Callable[[], object]) -> Callable[[], None]:
        """Calls `action` after each event of these kinds, whatever its payload."""
        return self._subscribe(kinds, lambda payload: action())

    async def pause(self, kinds: tuple[str, ...], limit_ms: int | None) -> None:
        """Waits for the next event of these kinds, but no longer than `limit_ms`."""
        woken = asyncio.Event()
        unsubscribe = self.after(kinds, woken.set)
        try:
            await waiting.wait(woken, limit_ms)
        finally:
            unsubscribe()

    async def until(self, kinds: tuple[str, ...], is_met: Callable[[], object]) -> None:
        """Waits for a condition that only events of these kinds can bring about."""
        woken = asyncio.Event()
        unsubscribe = self.after(kinds, woken.set)
        try:
            while not is_met():
                woken.clear()
                await woken.wait()
        finally:
            unsubscribe()

    def relay(self, listener: Callable[[str, JsonOut], object]) -> Callable[[], None]:
        """Gives `listener` every event's kind and payload, for it to pass on."""
        return self._subscribe((_EVERY_KIND,), lambda event: listener(*event))

    def emit(self, kind: EventKind[Payload], payload: Shaped[Payload]) -> None:
        if _EVERY_KIND in self._listeners:
            self._deliver(_EVERY_KIND, (kind, payload))
        self._deliver(kind, payload)

    def _deliver(self, kind: str, payload: object) -> None:
        for listener in self._listeners.get(kind, ()):
            try:
                listener(payload)
            except Exception as error:  # A broken screen must not end the agent's turn.
                log.exception("a listener failed on " + kind, error)

    def _subscribe(
        self, kinds: tuple[str, ...], listener: Callable[[Any], object]
    ) -> Callable[[], None]:
        listeners = self._listeners
        for kind in kinds:
            listeners[kind] = listeners.get(kind, ()) + (listener,)

        def unsubscribe() -> None:
            for kind in kinds:
                if others := [each for each in listeners.pop(kind, ()) if each is not listener]:
                    listeners[kind] = tuple(others)

        return unsubscribe
