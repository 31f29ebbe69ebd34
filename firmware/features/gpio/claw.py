"""claw.gpio: the pins for apps and scripts, under the grants of the tool gpio."""

import time
from typing import TYPE_CHECKING, Callable

from agent.caller import APP, Caller
from apps.runtime import checks
from apps.runtime.permissions import Denied
from firmware.features.gpio import actions, limits
from tools_registry.approvals import REFUSE, grant_for
from tools_registry.consent import ONCE
from tools_registry.grants import TOOL

if TYPE_CHECKING:
    from apps.runtime.inbox import Callback
    from apps.runtime.run import Run
    from firmware.features.gpio.pins import Pins
    from tools_registry.approvals import Approvals
    from tools_registry.tool import Action

# How soon one app's use of one grant is audited again: if it does something else, and if not.
AUDIT_CHANGE_MS, AUDIT_SAME_MS = 30_000, 3_600_000
MAX_AUDITED = 64


class ClawGpio:
    """One run's use of the pins. `audited` outlasts it: each use's last audit, and when."""

    CALLS = ("read", "adc", "on_change", "write", "pwm")

    def __init__(
        self, run: Run, pins: Pins, approvals: Approvals, audited: dict[str, tuple[int, str]]
    ) -> None:
        self._run = run
        self._pins = pins
        self._approvals = approvals
        self._audited = audited
        self._caller = Caller(APP, "app:" + run.name, [])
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
        if self._approvals.rule(self._caller, action) == REFUSE:
            raise Denied("the device is read-only")
        grant, origin = grant_for(actions.TOOL, action), self._caller.origin
        await self._run.require(TOOL + grant)
        key, now = origin + " " + grant, time.ticks_ms()
        if key in self._audited:
            then, summary = self._audited[key]
            rest_ms = AUDIT_SAME_MS if summary == action.summary else AUDIT_CHANGE_MS
            if 0 <= time.ticks_diff(now, then) < rest_ms:
                return
        elif len(self._audited) == MAX_AUDITED:
            self._audited.clear()
        self._audited[key] = now, action.summary
        self._approvals.consent.audit.record(actions.TOOL, action, ONCE, origin, session_id=0)
