"""Reads a device's screen and touches it, as a person would.

A target is a widget's whole text, an icon's name ("send") or a field's placeholder.
"""

import pytest

from tests.harness.device import TIMEOUT_S, wait_for

HOME_BAR = (360, 1255)
KEYBOARD_ROOM = {1280: 480, 720: 416}  # From the bottom, by the screen's height.


class Screen:
    def __init__(self, device):
        self.device = device

    def tree(self, **options):
        tree = self.device.request("ui_tree", **options)
        while tree["next"] is not None:
            more = self.device.request("ui_tree", offset=tree["next"], **options)
            tree = more | {"widgets": tree["widgets"] + more["widgets"]}
        return tree

    @property
    def app(self):
        return self.tree()["app"]

    @property
    def size(self):
        return self.device.simulator.frame.size

    def turn(self, orientation):
        """Sets it, and waits for the first frame."""
        self.device.tool("settings", action="set", key="orientation", value=orientation)
        wait_for(lambda: (self.size == (720, 1280)) == (orientation == "portrait"))

    def texts(self, **options):
        """Back to front. With `all=True`, also those that are scrolled away."""
        return [widget["text"] for widget in self.tree(**options)["widgets"] if "text" in widget]

    def findings(self):
        """What `ui_inspect`'s check finds wrong with the open page."""
        return self.device.request("ui_check")["findings"]

    def shows(self, part):
        return any(part in text for text in self.texts())

    def wait_for_text(self, part):
        self._wait(lambda: self.shows(part), f"{part!r} never appeared")

    def wait_until_gone(self, part):
        self._wait(lambda: not self.shows(part), f"{part!r} never went")

    def wait_for_app(self, name):
        self._wait(lambda: self.app == name, f"{name} never opened")

    def find(self, target, index=-1):
        """The widget, once it is there, enabled and at rest. By default the frontmost match."""
        seen = [None]

        def settled():
            widgets = self._at_rest()
            matches = [
                widget
                for widget in widgets
                if target in (widget.get("text"), widget.get("icon"), widget.get("placeholder"))
                and not any(
                    other.get("enabled") is False and _covers(other, widget) for other in widgets
                )
            ]
            match = matches[index] if len(matches) > max(index, 0) else None
            earlier, seen[0] = seen[0], match
            return match == earlier and match

        return self._wait(settled, f"there is no {target!r} to touch")

    def tap(self, target, index=-1):
        self.tap_at(*_middle(self.find(target, index)))

    def tap_at(self, x, y):
        self.touch("tap", x, y)

    def touch(self, action, x=0, y=0):
        reply = self.device.request("touch_inject", action=action, x=x, y=y)
        assert reply["type"] == "ack", reply

    def drag(self, start, end, steps=6):
        self.touch("down", *start)
        for step in range(1, steps + 1):
            self.touch("move", *(a + (b - a) * step // steps for a, b in zip(start, end)))
        for _ in range(8):  # A finger that comes to rest flings nothing.
            self.touch("move", *end)
        self.touch("up")

    def scroll_to(self, target, upwards=False):
        width, height = self.size
        ends = ((width * 5 // 9, height * 15 // 64), (width * 5 // 9, height * 25 // 32))

        def arrived():
            whole = [w for w in self._at_rest() if w.get("text") == target and w["h"] > 30]
            if not whole:
                self.drag(*(ends if upwards else reversed(ends)))
            return whole

        self._wait(arrived, f"scrolling never reached {target!r}")

    def home(self):
        width, height = self.size
        self.tap_at(width // 2, height - 25)

    def open(self, title):
        self.home()
        while title not in self.texts() and title in self.texts(all=True) and self._scroll_home():
            pass  # The day's cards have pushed it down.
        self.tap(title)

    def _scroll_home(self):
        """False at the end."""
        before = [widget["y"] for widget in self._at_rest()]
        width, height = self.size
        self.drag((width * 5 // 9, height * 45 // 64), (width * 5 // 9, height * 25 // 64))
        return [widget["y"] for widget in self._at_rest()] != before

    def swipe_back(self):
        self.drag((8, 600), (300, 610))

    def type(self, text):
        """Taps each character on the on-screen keyboard, which must be open."""
        for character in text:
            for change in ("shift", "123", "shift", "abc", "àé", "shift", None):
                keys = self._keys()
                key = keys.get("space" if character == " " else character)
                if key:
                    break
                assert change, f"the keyboard has no {character!r}"
                self.tap_at(*_middle(keys[change]))
            self.tap_at(*_middle(key))
            if "abc" in keys:
                self.tap_at(*_middle(keys["abc"]))

    def hold(self, target, until):
        """Leaves a finger on it, until that text shows."""
        self.touch("down", *_middle(self.find(target)))
        self.wait_for_text(until)

    def keys(self, text, *named):
        """Types on the computer's keyboard, then presses the named keys.

        It waits until the device has read them, since a tap or a request would overtake them.
        """
        keyboard = self.device.hardware.keyboard
        keyboard.type(text)
        for name in named:
            keyboard.press(name)
        wait_for(lambda: not keyboard.has_unread)

    def image(self, scale=1):
        return self.device.link.capture(scale)

    def save(self, path):
        """As a person would see it, who needs no host to touch it."""
        self.device.request("host_takeover", active=False)
        self.image().save(path, optimize=True)

    def _at_rest(self):
        def widgets():
            found = self.tree()["widgets"]
            return not any("scrolling" in widget for widget in found) and found

        return wait_for(widgets)

    def _keys(self):
        tree = self.tree()
        widgets = [
            w for w in tree["widgets"] if w["y"] >= tree["height"] - KEYBOARD_ROOM[tree["height"]]
        ]
        return {widget.get("text") or widget.get("icon"): widget for widget in widgets}

    def _wait(self, condition, problem):
        try:
            return wait_for(condition, TIMEOUT_S)
        except pytest.fail.Exception:
            pytest.fail(f"On the screen, {problem}. It shows {self.texts()}")


def _middle(widget):
    return widget["x"] + widget["w"] // 2, widget["y"] + widget["h"] // 2


def _covers(outer, inner):
    x, y = _middle(inner)
    return 0 <= x - outer["x"] < outer["w"] and 0 <= y - outer["y"] < outer["h"]


@pytest.fixture
def screen(device):
    return Screen(device)


@pytest.fixture
def new_screen(boot):
    """The screen of a device just out of its box."""
    return Screen(boot(fresh=True))
