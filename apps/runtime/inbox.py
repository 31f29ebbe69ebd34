"""What waits for an app's attention: its events and its timers."""

import asyncio
import time

MAX_EVENTS = 64
MAX_TIMERS = 16


class Callback:
    """A function in the app. Calling this queues a call of that."""

    def __init__(self, inbox: "Inbox", number: int) -> None:
        self._inbox = inbox
        self.number = number

    def __call__(self, *arguments: object) -> None:
        self._inbox.post(self.number, arguments)

    def with_latest(self, *arguments: object) -> None:
        """Takes the place of any call that still waits."""
        self._inbox.withdraw(self.number)
        self(*arguments)

    @property
    def has_room(self) -> bool:
        return len(self._inbox.events) < MAX_EVENTS

    def without_fail(self, *arguments: object) -> None:
        """For the rest of something that began while there was room."""
        self._inbox.post(self.number, arguments, is_owed=True)

    def take_back(self) -> tuple[object, ...] | None:
        """The arguments of the newest event, which is withdrawn, if it is a call of this."""
        events = self._inbox.events
        return events.pop()[1] if events and events[-1][0] == self.number else None

    def release(self) -> None:
        """Lets the app free the function."""
        self._inbox.withdraw(self.number)
        self._inbox.released.append(self.number)


class _Timer:
    """A callback that is due once, or at each period."""

    def __init__(self, callback: Callback, period_ms: int, repeats: bool) -> None:
        self.callback = callback
        self.period_ms = period_ms
        self.repeats = repeats
        self.due = time.ticks_add(time.ticks_ms(), period_ms)

    def left_ms(self) -> int:
        return time.ticks_diff(self.due, time.ticks_ms())


class Inbox:
    """One run's queue of calls to its handlers."""

    def __init__(self) -> None:
        self.released: list[int] = []  # Goes out with the next reply.
        self.events: list[tuple[int, tuple[object, ...]]] = []
        self.timers: dict[int, _Timer] = {}
        self.holds = 0  # While there is one, events wait and timers do not fire.
        self._arrived = asyncio.Event()

    def hold(self, change: int) -> None:
        self.holds += change
        self._arrived.set()

    def post(self, number: int, arguments: tuple[object, ...], is_owed: bool = False) -> None:
        """An app that is this far behind misses the event."""
        if is_owed or len(self.events) < MAX_EVENTS:
            self.events.append((number, arguments))
            self._arrived.set()

    def withdraw(self, number: int) -> None:
        self.events = [event for event in self.events if event[0] != number]

    def add_timer(self, callback: Callback, period_ms: int, repeats: bool) -> int:
        if len(self.timers) == MAX_TIMERS:
            raise ValueError(f"an app has at most {MAX_TIMERS} timers: cancel one first")
        self.timers[callback.number] = _Timer(callback, period_ms, repeats)
        return callback.number

    def cancel_timer(self, id: int) -> None:
        if id in self.timers:
            self.timers.pop(id).callback.release()

    async def next(self) -> tuple[int, tuple[object, ...]]:
        """A callback's number and arguments. Touches come before timers."""
        while self.holds or not self.events:
            self._arrived.clear()
            if self.holds or not self.timers:
                await self._arrived.wait()
                continue
            timer = min(self.timers.values(), key=_Timer.left_ms)
            if timer.left_ms() <= 0:
                return self._fire(timer)
            try:
                await asyncio.wait_for_ms(self._arrived.wait(), timer.left_ms())
            except asyncio.TimeoutError:
                continue
        return self.events.pop(0)

    def _fire(self, timer: _Timer) -> tuple[int, tuple[object, ...]]:
        """A timer keeps its beat, and skips the beats that the app was too busy for."""
        beats = 1 + -timer.left_ms() // timer.period_ms
        timer.due = time.ticks_add(timer.due, beats * timer.period_ms)
        if not timer.repeats:
            self.cancel_timer(timer.callback.number)
        return timer.callback.number, ()
