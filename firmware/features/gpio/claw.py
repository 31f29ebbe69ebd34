"""claw.gpio: the pins for apps and scripts, under the grants of the tool gpio."""

from typing import TYPE_CHECKING, Callable

from apps.runtime import checks
from apps.runtime.services import guard
from firmware.features.gpio import actions, limits
from tools_registry.approvals import grant_for

if TYPE_CHECKING:
    from apps.runtime.inbox import Callback
    from apps.runtime.run import Run
    from firmware.features.gpio.pins import Pins
    from tools_registry.approvals import Approvals
    from tools_registry.tool import Action

MAX_AUDITED_CHANGES = 8  # Of a pin in a run. The rest are counted, as a blinking light has many.


class ClawGpio:
    """One run's use of the pins."""

    CALLS = ("read", "adc", "on_change", "write", "pwm")

    def __init__(self, run: Run, pins: Pins, approvals: Approvals) -> None:
        self._run = run
        self._pins = pins
        self._approvals = approvals
        self._changes: dict[str, tuple[str, int]] = {}  # By grant: the last use, and their count.
        self._handlers: dict[int, tuple[Callback, Callable[[], None]]] = {}

    def close(self) -> None:
        for number in list(self._handlers):
            self._stop(number)

    async def read(self, pin: object, pull: object = None) -> int:
        number = self._pins.find(pin)
        pull = None if pull is None else checks.choice(pull, "pull", limits.PULLS)
        await self._allow(actions.reading(self._pins, number))
        return self._pins.read(number, pull)

    async def adc(self, pin: object) -> int:
        number = self._pins.find(pin)
        await self._allow(actions.reading(self._pins, number))
        return self._pins.millivolts(number)

    async def on_change(
        self,
        pin: object,
        handler: object,
        pull: object = limits.WATCH_PULL,
        debounce_ms: object = limits.DEFAULT_DEBOUNCE_MS,
    ) -> None:
        number = self._pins.find(pin)
        if handler is None:
            self._stop(number)
            return
        handler, pull = checks.callback(handler), checks.choice(pull, "pull", limits.PULLS)
        debounce_ms = checks.integer(debounce_ms, "debounce_ms", *limits.DEBOUNCE_MS)
        await self._allow(actions.reading(self._pins, number))
        self._stop(number)
        self._handlers[number] = handler, self._pins.listen(number, handler, pull, debounce_ms)

    async def write(self, pin: object, level: object) -> None:
        number = self._pins.find(pin)
        if level not in (0, 1):
            raise ValueError("level must be 1 or True for high, 0 or False for low")
        await self._allow(actions.driving(self._pins, number, 1 if level else 0))
        await self._pins.drive(number, level=1 if level else 0)

    async def pwm(
        self, pin: object, percent: object, frequency: object = limits.DEFAULT_HERTZ
    ) -> None:
        number, percent = self._pins.find(pin), checks.number(percent, "percent", 0, 100)
        hertz = checks.integer(frequency, "frequency", *limits.HERTZ)
        await self._allow(actions.pulsing(self._pins, number, percent, hertz))
        await self._pins.drive(number, duty=percent, frequency=hertz)

    def _stop(self, number: int) -> None:
        if number in self._handlers:
            handler, end = self._handlers.pop(number)
            end()
            handler.release()

    async def _allow(self, action: Action) -> None:
        caller = await guard.admit(self._run, self._approvals, actions.TOOL, action)
        grant = grant_for(actions.TOOL, action)
        last, changes = self._changes.get(grant, ("", 0))
        changes += action.summary != last
        self._changes[grant] = action.summary, changes
        if changes > MAX_AUDITED_CHANGES:
            action.summary = f"Go on with “{grant}”"
        guard.audit(caller, self._approvals, actions.TOOL, action, f"{caller.origin} {grant}")
