"""The skills that come with the firmware. Each module holds one SKILL.md."""

NAMES = ("app_building", "board_hardware", "schedules")


def document(name: str) -> bytes:
    text: str = __import__(__name__ + "." + name, None, None, ("DOCUMENT",)).DOCUMENT
    return text.encode()
