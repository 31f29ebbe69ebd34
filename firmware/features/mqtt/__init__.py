"""MQTT, with Home Assistant's discovery."""

from typing import TYPE_CHECKING

from firmware.features.mqtt import declared as declared

if TYPE_CHECKING:
    from channels.channel import Channel
    from channels.link import Link
    from drivers.events import BatteryState
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    from channels.kind import HOST, SECRET, TEXT, Field, Kind
    from drivers.events import BATTERY
    from firmware.features.app_pushes.packages import Packages

    battery: BatteryState = {"state": "unknown", "percent": None, "low": False}

    def create(link: Link) -> Channel:
        from firmware.features.mqtt.channel import Mqtt
        from firmware.features.mqtt.state import DeviceState

        state = DeviceState(parts.agent, parts.approvals, battery)
        return Mqtt(link, parts.board.mac, state, parts.feature(Packages))

    summary = "Appear in Home Assistant, and take signed apps."
    fields = (
        Field("broker", "Broker", HOST),
        Field("username", "User name", TEXT, ""),
        Field("password", "Password", SECRET, ""),
        Field("prefix", "Topic prefix", TEXT, "tabclaw"),
    )
    kind = Kind("mqtt", "MQTT", summary, fields=fields, sockets=1, has_owners=False)
    parts.channels.add_kind(kind, create)
    parts.events.on(BATTERY, battery.update)  # From the start, as it is told only of changes.
