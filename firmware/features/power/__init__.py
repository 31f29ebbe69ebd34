"""The battery in the status bar, and the screen's sleep."""

from typing import TYPE_CHECKING

from firmware.features.power import declared as declared

if TYPE_CHECKING:
    from firmware.features.power.power import Power
    from firmware.parts import Parts


def attach(parts: Parts) -> Power:
    from firmware.features.power.power import Power
    from firmware.features.power.waking import Waking
    from ui import frames, icons

    power = Power(parts.board.devices, parts.settings, parts.events, parts.shell, parts.clock)
    Waking(parts.shell.wake, parts.imu, parts.settings, parts.events)
    parts.serve("battery watch", power.run())
    parts.shell.add_row(frames.DEVICE, icons.BATTERY, "Power", __name__ + ".pages.power")
    parts.shell.add_section(frames.DISPLAY, __name__ + ".pages.sleep_timers")
    return power
