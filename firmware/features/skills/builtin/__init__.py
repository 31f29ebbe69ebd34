"""The skills that come with the firmware. Each module holds one SKILL.md."""

from system.text import lower

# A request that holds one of these is offered the skill.
_CUES = {
    "home_assistant_api": "home assistant|homeassistant",
    "meter_logging": "modbus| meter|logger|every minute|电表",
    "news_briefing": "brief me|briefing| feed| rss|headline|简报|新闻",
    "pins_and_relays": "relay|gpio|pwm|grove|thermostat|door contact|继电器|门磁",
}
_READ_CHARS = 2000

NAMES = ("app_building", "board_hardware", "schedules") + tuple(sorted(_CUES))


def suggested_by(request: str) -> list[str]:
    said = " " + lower(request[:_READ_CHARS])
    return [name for name in sorted(_CUES) if any(cue in said for cue in _CUES[name].split("|"))]


def document(name: str) -> bytes:
    text: str = __import__(__name__ + "." + name, None, None, ("DOCUMENT",)).DOCUMENT
    return text.encode()
