"""What makes the device appear in Home Assistant by itself."""

from typing import Iterator

from system import jsontext
from system.version import VERSION

PREFIX = "homeassistant"
_LONGEST_STATE = 255  # Home Assistant's limit, in characters.


def announcements(id: str, mac: str, home: str) -> Iterator[tuple[str, str]]:
    """The topic and the payload for each entity of the device whose topics start with `home`."""
    device = {
        "identifiers": ["tabclaw_" + id],
        "connections": [["mac", mac]],
        "name": "tabclaw " + id[-6:],
        "manufacturer": "M5Stack",
        "model": "Tab5",
        "sw_version": VERSION,
    }
    for component, key, config in _entities(home):
        shared = {
            "name": key[0].upper() + key[1:],
            "unique_id": f"tabclaw_{id}_{key}",
            "availability_topic": home + "/status",
            "device": device,
        }
        yield f"{PREFIX}/{component}/tabclaw_{id}/{key}/config", jsontext.dumps(shared | config)


def _entities(home: str) -> list[tuple[str, str, dict[str, object]]]:
    def reading(expression: str, topic: str = "state", **more: object) -> dict[str, object]:
        template = "{{ value_json." + expression + " }}"
        return {"state_topic": f"{home}/{topic}", "value_template": template} | more

    states = ["idle", "busy", "waiting_user"]
    reply = f"text[:{_LONGEST_STATE}]"
    return [
        ("sensor", "agent", reading("state", device_class="enum", options=states)),
        ("sensor", "battery", reading("battery", device_class="battery", unit_of_measurement="%")),
        ("sensor", "reply", reading(reply, "reply", json_attributes_topic=home + "/reply")),
        ("text", "ask", {"command_topic": home + "/ask", "max": _LONGEST_STATE, "qos": 1}),
    ]
