"""The pins as the tool, `claw` and Settings use them. It asks nobody: its callers do."""

import asyncio
from typing import TYPE_CHECKING, Callable

from apps.runtime.services.pace import Pace
from boards.tab5.devices.gpio import ANALOG, FREE, PORT_A
from drivers.devices import answering
from firmware.features.gpio import limits, records
from firmware.features.gpio.watcher import Watcher
from system import log, text
from system.errors import Failure
from system.events import TRIGGER

if TYPE_CHECKING:
    from boards.tab5.devices.gpio import FreePins
    from drivers.devices import Devices
    from system.events import Events
    from system.shapes import JsonIn

LEVELS = ("low", "high")
_NO_STATE = {"level": None, "duty": None, "frequency": None}


class Pins:
    """The free pins, with their names, their watches and their states after a restart."""

    def __init__(self, devices: Devices, events: Events) -> None:
        self.records = records.Records()
        self._hardware: FreePins = devices.get("gpio")
        self._hardware.label = self.label
        self._events = events
        self._watchers: dict[int, Watcher] = {}
        self._pulls: dict[int, str] = {}  # Of the inputs.
        self._driven: dict[int, JsonIn] = {}  # The outputs: `level`, or `duty` and `frequency`.
        self._kept_pace = Pace(burst=20, then_every_ms=1000)  # These two spare the flash.
        self._level_pace = Pace(burst=20, then_every_ms=60_000)
        self._is_storing_levels = False
        events.trigger_names.append(lambda: [name for each in FREE for name in self.events(each)])

    def resume(self) -> None:
        """At boot. A watched pin that has changed meanwhile raises its events."""
        for number in FREE:
            record = self.records.of(number)
            restart = record.get("restart")
            try:
                if self.is_watched(number):
                    pull = record.get("pull", limits.WATCH_PULL)
                    self._watcher(number, pull, record["debounce_ms"], record.get("level"))
                elif restart in LEVELS:
                    self._drive(number, {"level": LEVELS.index(restart)})
                elif restart == records.KEEP and ("level" in record or "duty" in record):
                    self._drive(number, {key: record[key] for key in _NO_STATE if key in record})
            except Failure as failure:
                log.warning(f"{self.label(number)} was left off: {failure.message}")

    def find(self, pin: object) -> int:
        """The number of a free pin, from that, "G53" or its name."""
        number = pin
        if isinstance(pin, str):
            name = records.as_name(pin)
            number = self.records.named(name) or records.number_in(name)
        if type(number) is int and number in FREE:
            return number
        if type(number) is not int:
            problem = f"No pin is called {text.one_line(str(pin), 40)}."
        elif holder := self._hardware.holder(number):
            problem = f"GPIO{number} is held by {holder}."
        else:
            problem = f"No connector has GPIO{number}."
        grove, others = self._listed(PORT_A), self._listed(FREE[len(PORT_A) :])
        raise Failure("bad_pin", problem, f"Port A (Grove) has {grove}; the M5-Bus has {others}.")

    def name(self, number: int) -> str:
        return str(self.records.of(number).get("name", ""))

    def label(self, number: int) -> str:
        return f"GPIO{number}" + (f" ({name})" if (name := self.name(number)) else "")

    def restart(self, number: int) -> str:
        return str(self.records.of(number).get("restart", records.OFF))

    def is_watched(self, number: int) -> bool:
        return "debounce_ms" in self.records.of(number)

    def events(self, number: int, ends: tuple[str, ...] = LEVELS + ("change",)) -> list[str]:
        """Under its number as well as its name, so that naming a pin strands no job."""
        stems = [self.name(number), f"gpio{number}"] if self.is_watched(number) else []
        return [f"{stem}_{end}" for stem in stems if stem for end in ends]

    def describe(self, number: int) -> dict[str, object]:
        """What is known without reading the pin."""
        facts: dict[str, object] = {"pin": number, "mode": self._hardware.modes.get(number, "free")}
        if name := self.name(number):
            facts["name"] = name
        if holder := self._hardware.holder(number):
            facts.update(mode="bus", holder=holder)
        if driven := self._driven.get(number):
            facts.update({"value": driven["level"]} if "level" in driven else driven)
        if number in self._pulls:
            facts["pull"] = self._pulls[number]
        if self.is_watched(number):
            watcher = self._watchers[number]
            facts.update(mode="watch", debounce_ms=watcher.debounce_ms, events=self.events(number))
            if watcher.is_unsteady:
                facts["unsteady"] = True
        return facts

    def listing(self) -> list[dict[str, object]]:
        return [
            self.describe(number) | {"adc": number in ANALOG, "after_restart": self.restart(number)}
            for number in FREE
        ]

    def read(self, number: int, pull: str | None = None) -> int:
        """An output stays one, and PWM reads as 1 unless its duty is 0."""
        if driven := self._driven.get(number):
            if "duty" in driven:
                return int(driven["duty"] > 0)
        elif pull and pull != self._pulls.get(number, "none"):
            self._refuse_if_watched(number, "Leave pull out")
            self._hardware.listen(number, pull)
            self._pulls[number] = pull
        return self._hardware.read(number)

    def millivolts(self, number: int) -> int:
        self.require_analog(number)
        self._refuse_if_output(number)
        self._refuse_if_watched(number)
        self._pulls.pop(number, None)
        with answering("ADC"):
            return self._hardware.millivolts(number)

    def require_analog(self, number: int) -> None:
        if number not in ANALOG:
            advice = f"These have one: {self._listed(ANALOG)}."
            raise Failure("bad_pin", f"{self.label(number)} has no ADC.", advice)

    async def drive(self, number: int, **state: float) -> None:
        """`state` is `level`, or `duty` and `frequency`. One that is kept is stored on return."""
        if self.restart(number) == records.KEEP and state != self._driven.get(number):
            await self._kept_pace.wait()
        self._refuse_if_watched(number)
        self._drive(number, state)
        if self.restart(number) == records.KEEP:
            self._store_state(number)

    def watch(self, number: int, pull: str, debounce_ms: int) -> int:
        """Until it is released, across restarts. Gives the level."""
        self._refuse_if_output(number)
        if self.restart(number) in LEVELS:
            advice = "The owner can change that in Settings, under Pins."
            raise Failure("busy", f"{self.label(number)} is driven at each restart.", advice)
        level = self.read(number) if number in self._watchers else None
        if level is None or pull != self._pulls[number]:
            level = 1 if self._hardware.listen(number, pull).value() else 0
            self._pulls[number] = pull
        fields = {"pull": pull, "debounce_ms": debounce_ms, "level": level}
        self.records.update(number, **(_NO_STATE | fields))
        self._watcher(number, pull, debounce_ms).level = level
        return level

    def listen(
        self, number: int, listener: Callable[[int], object], pull: str, debounce_ms: int
    ) -> Callable[[], None]:
        """Gives the function that ends it. A pin that is watched keeps its pull and debounce."""

        def end() -> None:
            watcher.listeners.remove(listener)
            is_unused = len(watcher.listeners) == 1 and not self.is_watched(number)
            if is_unused and self._watchers.get(number) is watcher:
                self._let_go(number)

        self._refuse_if_output(number)
        watcher = self._watchers.get(number) or self._watcher(number, pull, debounce_ms)
        watcher.listeners.append(listener)
        return end

    def release(self, number: int) -> None:
        """Its name, and the owner's choice for a restart, stay."""
        if not self.is_watched(number):  # An output goes off even if the flash is full.
            self._let_go(number)
        self.records.update(number, pull=None, debounce_ms=None, **_NO_STATE)
        if number in self._watchers:
            self._let_go(number)

    def checked_name(self, number: int, given: str) -> str:
        """As it would be stored. It is empty for no name."""
        name = records.as_name(given)
        if name and not records.is_name(name):
            rule = f"A name has up to {records.MAX_NAME_CHARS} letters, digits and spaces,"
            raise Failure("bad_arguments", rule + " and is not a pin's number.")
        if (other := self.records.named(name)) not in (None, number):
            raise Failure(
                "exists", f"GPIO{other} is called {name} already.", "Choose another name."
            )
        return name

    def rename(self, number: int, given: str) -> None:
        self.records.update(number, name=self.checked_name(number, given) or None)

    def choose_restart(self, number: int, restart: str) -> None:
        """Only Settings calls this. The pin stays as it is until then."""
        if restart != records.OFF:
            self._refuse_if_watched(number)
        state = _NO_STATE | (self._driven.get(number, {}) if restart == records.KEEP else {})
        chosen = None if restart == records.OFF else restart
        self.records.update(number, restart=chosen, **({} if self.is_watched(number) else state))

    def _drive(self, number: int, state: JsonIn) -> None:
        with answering("pin"):
            if "duty" in state:
                hertz = state.get("frequency", limits.DEFAULT_HERTZ)
                self._hardware.pulse(number, state["duty"], hertz)
            else:
                self._hardware.drive(number, state["level"])
        self._driven[number] = state
        self._pulls.pop(number, None)

    def _store_state(self, number: int) -> None:
        try:
            self.records.update(number, **(_NO_STATE | self._driven[number]))
        except OSError as error:  # A full flash must not keep a heater from being switched off.
            log.warning(f"{self.label(number)} is set, but a restart will not know it: {error}")

    def _let_go(self, number: int) -> None:
        if number in self._watchers:
            self._watchers.pop(number).close()
        self._hardware.release(number)
        self._driven.pop(number, None)
        self._pulls.pop(number, None)

    def _watcher(self, number: int, pull: str, debounce_ms: int, was: int | None = None) -> Watcher:
        if number not in self._watchers:
            pin = self._hardware.listen(number, pull)
            self._pulls[number] = pull
            level = self._hardware.read(number)
            is_news = [was not in (None, level)]

            def on_edge(level: int) -> None:
                self._announce(number, level, ", changed while the device was off" * is_news[0])
                is_news[0] = False

            self._watchers[number] = Watcher(pin, level if was is None else was, self._look_at_all)
            self._watchers[number].listeners.append(on_edge)
        self._watchers[number].debounce_ms = debounce_ms
        return self._watchers[number]

    def _look_at_all(self) -> None:
        """One noisy pin can fill MicroPython's queue of interrupts, and another's is then lost."""
        for watcher in tuple(self._watchers.values()):
            watcher.look()

    def _announce(self, number: int, level: int, remark: str) -> None:
        detail = f"{self.label(number)} is {LEVELS[level]}{remark}"
        for name in self.events(number, (LEVELS[level], "change")):
            self._events.emit(TRIGGER, {"name": name, "detail": detail})
        if self.is_watched(number) and not self._is_storing_levels:
            self._is_storing_levels = True
            asyncio.create_task(self._store_levels())

    async def _store_levels(self) -> None:
        """So that the next boot can tell what has changed."""
        await self._level_pace.wait()
        self._is_storing_levels = False
        try:
            for number, watcher in self._watchers.items():
                if self.is_watched(number):
                    self.records.update(number, level=watcher.level)
        except OSError as error:
            log.warning(f"the pins' levels were not stored: {error}")

    def _refuse_if_output(self, number: int) -> None:
        if number in self._driven:
            raise Failure("busy", f"{self.label(number)} is an output.", "Release it first.")

    def _refuse_if_watched(self, number: int, advice: str = "Release it first") -> None:
        if number in self._watchers:
            raise Failure("busy", f"{self.label(number)} is a watched input.", advice + ".")

    def _listed(self, numbers: tuple[int, ...]) -> str:
        return ", ".join([self.label(number)[len("GPIO") :] for number in numbers])
