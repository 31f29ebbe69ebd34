"""An app on a simulator's screen: what it shows, and a finger to play it with."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from tabclaw.link import Link, Message
from tabclaw.sim.hardware import Hardware

TIMEOUT_S = 30.0
LOOK_EVERY_S = 0.05
DRAG_STEPS = 8

# A widget's name, its whole text, or a point of the app's content area.
Target = str | tuple[int, int]
Value = TypeVar("Value")


class AppCrashed(AssertionError):
    """The app raised an exception. The message has its traceback."""


class RunningApp:
    """Touches go through the screen, as a person's do. Each waits for the app to handle it."""

    def __init__(self, link: Link, hardware: Hardware, name: str) -> None:
        """Made before the app starts."""
        self.name = name
        self._link = link
        self._audio = hardware.audio
        self._played_before = hardware.audio.played_bytes
        self._has_told_crash = False

    @property
    def output(self) -> str:
        """The latest of what it has printed."""
        return str(self._link.request("app_logs")["output"])

    @property
    def has_sounded(self) -> bool:
        """Whether the speaker has played since the app opened."""
        return self._audio.played_bytes > self._played_before

    def widgets(self) -> list[Message]:
        """As `ui_inspect` gives them. Places are in screen pixels."""
        page = self._inspect("tree")
        found = list(page["widgets"])
        while page["next_offset"] is not None:
            page = self._inspect("tree", offset=page["next_offset"])
            found += page["widgets"]
        return found

    def widget(self, target: str) -> Message:
        """The whole of one, with a canvas's `ops`."""
        __tracebackhide__ = True
        shown = [each for each in self.widgets() if not each.get("hidden")]
        named = [each for each in shown if each.get("name") == target]
        if not (matches := named or [each for each in shown if each.get("text") == target]):
            known = [each.get("name") or each.get("text") for each in shown]
            raise AssertionError(f"{self.name} shows no {target!r}, only {[*filter(None, known)]}")
        id = matches[-1]["id"]
        found: Message = self._inspect("element", target=id)["widget"]
        key = "ops" if "ops" in found else "value"
        while key + "_total" in found and len(found[key]) < found[key + "_total"]:
            more = self._inspect("element", target=id, offset=len(found[key]))["widget"][key]
            if not more:  # It has been drawn anew, with less.
                break
            found[key] += more
        return found

    def text(self, target: str) -> str:
        __tracebackhide__ = True
        return str(self.widget(target).get("text", ""))

    def texts(self) -> list[str]:
        return [each["text"] for each in self.widgets() if "text" in each and "hidden" not in each]

    def findings(self) -> list[Message]:
        """Clipped text, overlaps, small targets, low contrast and missing glyphs."""
        return list(self._inspect("check")["findings"])

    def screenshot(self, file: str | Path) -> None:
        self._link.request("host_takeover", active=False)
        self._link.capture().save(file)

    def tap(self, target: Target) -> None:
        __tracebackhide__ = True
        self._touch("tap", self._point(target))

    def press(self, target: Target) -> None:
        """The finger stays down, for `move` and `release`."""
        __tracebackhide__ = True
        self._touch("down", self._point(target))

    def move(self, target: Target) -> None:
        __tracebackhide__ = True
        self._touch("move", self._point(target))

    def release(self) -> None:
        __tracebackhide__ = True
        self._touch("up", (0, 0))

    def drag(self, start: Target, end: Target) -> None:
        __tracebackhide__ = True
        (x, y), (to_x, to_y) = self._point(start), self._point(end)
        # With no wait for the app, which on a slow computer would make it a long press.
        self._link.request("touch_inject", action="down", x=x, y=y)
        for step in range(1, DRAG_STEPS + 1):
            way = (to_x - x) * step // DRAG_STEPS, (to_y - y) * step // DRAG_STEPS
            self._touch("move", (x + way[0], y + way[1]))
        self.release()

    def swipe(self, direction: str) -> None:
        __tracebackhide__ = True
        self._inspect("swipe", direction=direction)

    def enter(self, target: str, value: str | int | bool) -> None:
        """Fills a text field, or sets a slider or a switch."""
        __tracebackhide__ = True
        self._inspect("enter", target=self.widget(target)["id"], value=value)

    def wait_for(self, condition: Callable[[], Value], timeout_s: float = TIMEOUT_S) -> Value:
        """The first true value that it gives."""
        __tracebackhide__ = True
        deadline = time.monotonic() + timeout_s
        while not (value := condition()):
            self.check_no_crash()
            if time.monotonic() > deadline:
                raise AssertionError(f"After {timeout_s:g} s, {self.name} shows {self.texts()}")
            time.sleep(LOOK_EVERY_S)
        return value

    def wait_for_text(self, part: str, timeout_s: float = TIMEOUT_S) -> None:
        __tracebackhide__ = True
        self.wait_for(lambda: any(part in text for text in self.texts()), timeout_s)

    def check_no_crash(self) -> None:
        """Raises once for a crash, so that a test may expect it."""
        __tracebackhide__ = True
        if not self._has_told_crash and (log := self._link.request("app_logs"))["crash"]:
            self._has_told_crash, crash = True, log["crash"]
            lines = f"{log['output']}{crash['traceback']}\n{crash['error']}"
            raise AppCrashed(f"{log['name']} crashed.\n{lines}")

    def _point(self, target: Target) -> tuple[int, int]:
        __tracebackhide__ = True
        if isinstance(target, str):
            box = self.widget(target)
            x, y = box["x"] + box["w"] // 2, box["y"] + box["h"] // 2
        else:
            left, top = self._inspect("tree")["canvas_origin"]
            x, y = left + target[0], top + target[1]
        return x, y

    def _touch(self, action: str, point: tuple[int, int]) -> None:
        __tracebackhide__ = True
        self._link.request("touch_inject", action=action, x=point[0], y=point[1])
        self._call("tree")  # It waits until the app is at rest. The app may have ended.
        self.check_no_crash()

    def _inspect(self, action: str, **options: object) -> Message:
        __tracebackhide__ = True
        reply = self._call(action, **options)
        if not reply["ok"] or reply["result"].get("crash"):
            self.check_no_crash()
            raise AssertionError(f"{self.name}: {reply.get('err', 'it crashed')}")
        return dict(reply["result"])

    def _call(self, action: str, **options: object) -> Message:
        return self._link.request(
            "tool_call", id=1, name="ui_inspect", args={"action": action} | options
        )
