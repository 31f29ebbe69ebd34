"""The battery in the status bar, and the screen's sleep."""

from typing import TYPE_CHECKING, Any

from firmware.features.power import declared as declared
from firmware.features.power.power import Power
from ui import frames, icons, theme
from ui.banners import Banner

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    shell = parts.shell
    power = parts.power = Power(parts.board.devices, parts.settings, parts.events)
    shell.banners.on_show = shell.touch.on_inject = power.screen.wake
    has_warned = False

    def on_event(event: dict[str, Any]) -> None:
        nonlocal has_warned
        if event["kind"] != "battery":
            return
        shell.status_bar.battery.show(event["percent"], event["state"] == "charging", event["low"])
        if not event["low"]:
            shell.banners.clear("battery")
        elif not has_warned:
            banner = Banner(icons.BATTERY, theme.DANGER, "Plug in USB power soon.", "Battery low")
            shell.banners.show("battery", banner)
        has_warned = event["low"]

    parts.events.subscribe(on_event)
    parts.serve("battery watch", power.run())
    shell.add_row(frames.DEVICE, icons.BATTERY, "Power", __name__ + ".pages.power")
    shell.add_section(frames.DISPLAY, __name__ + ".pages.sleep_timers")
