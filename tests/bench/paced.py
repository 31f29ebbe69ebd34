"""A device at a Tab5's speed, and what its trace says of each scenario."""

import re
import time
from contextlib import contextmanager

from tabclaw.paths import TREE
from tabclaw.sim import trace
from tests.harness.device import wait_for
from tests.harness.screen import Screen

PROFILES = TREE / "build" / "profiles"
STALL_MS = 50
QUIET_MS = 400
QUIET_TURN_MS = 25  # Longer than any at rest.
QUIET_SHARE = 0.4
PLUMBING = ("asyncio/core", "main.py", "firmware/recovery.py", "firmware/boot.py:start")
PLUMBING += ("firmware/parts.py:_guard",)


class Paced:
    def __init__(self, device, path, figure):
        self.device = device
        self.screen = Screen(device)
        self.trace = trace.Trace(path)
        self._figure = figure

    def settle(self, most_ms=60_000):
        """Returns once the device has done nothing much for a while, by its own clock."""

        def is_quiet():
            self.device.request("ping")  # So that no long turn is under way, unseen.
            turns = self.trace.turns(-500)
            since_ms = turns[-1].end_ms - QUIET_MS
            lengths = [turn.stall_ms for turn in turns if turn.end_ms > since_ms]
            is_idle = max(lengths) < QUIET_TURN_MS and sum(lengths) < QUIET_MS * QUIET_SHARE
            return since_ms > began_ms and is_idle

        began_ms = self.trace.turns(-1)[0].end_ms
        while not is_quiet() and self.trace.turns(-1)[0].end_ms < began_ms + most_ms:
            time.sleep(QUIET_MS / 2000)

    @contextmanager
    def recording(self, most_ms=60_000):
        """A list, which gets the turns from now until the device is at rest again."""
        self.settle()
        first, turns = len(self.trace.turns()), []
        yield turns
        self.settle(most_ms)
        turns += self.trace.turns(first)

    def to_first_frame(self, function, action, *arguments, **fields):
        """The turns from the one that calls `function` to the next that draws; and all of them."""
        with self.recording(most_ms=2000) as turns:  # Some screens never rest.
            seen = len(self.trace.turns())
            action(*arguments, **fields)
            wait_for(lambda: _to_first_frame(self.trace.turns(seen), function))
        return _to_first_frame(turns, function), turns

    def report(self, name, value, unit, turns, **target):
        """A figure, and the profile of the turns behind it."""
        self._figure(name, value, unit, **target)
        PROFILES.mkdir(parents=True, exist_ok=True)
        path = PROFILES / (re.sub(r"\W+", "-", name.lower()).strip("-") + ".txt")
        heading = f"{name}: {value:,.1f} {unit}, with {busy_ms(turns):,.0f} ms of processor\n"
        path.write_text(
            "\n".join([heading, trace.profile(turns, 40), trace.call_tree(turns, 0.01)])
        )

    def report_stall(self, scenario, turns):
        longest = max(turns, key=lambda turn: turn.stall_ms)
        holder = [name for name in longest.holder() if not name.startswith(PLUMBING)]
        over = sum(turn.stall_ms > STALL_MS for turn in turns)
        holder[1:-2] = ["..."] * (len(holder) > 3)
        note = f"{over} over; held by {' > '.join(holder)}"
        name = "Longest stall: " + scenario
        self.report(name, longest.stall_ms, "ms", [longest], at_most=STALL_MS, note=note)


def busy_ms(turns):
    return sum(turn.ms for turn in turns)


def elapsed_ms(turns):
    """Collections apart: they come at any moment, and have a figure of their own."""
    return turns[-1].end_ms - turns[0].start_ms - sum(t.ms_in(trace.COLLECTION) for t in turns)


def _to_first_frame(turns, function):
    begun = []
    for turn in turns:
        if begun or turn.calls_of(function):
            begun.append(turn)
            if turn.calls_of(trace.FRAME):
                return begun
    return None
