"""Matrix's events as they arrive. Any member may write any content, so none of it is trusted."""

from typing import TYPE_CHECKING, Any, Callable

from channels.services.incoming import (
    FILE,
    PICTURE,
    VOICE,
    Attachment,
    Download,
    Incoming,
    room_and_thread,
)
from system.net.url import unescaped

if TYPE_CHECKING:
    from system.shapes import JsonIn

    Locate = Callable[[str], Download]


def reader_and_room(chat: str) -> tuple[str, str]:
    """A private chat's id is its person's and then its room's, so it passes to nobody else."""
    room = room_and_thread(chat)[0]
    start = room.find("!", room.find(":")) if room.startswith("@") else 0
    return room[:start], room[start:]


def inviter(events: list[JsonIn], bot: str) -> str:
    own = [each for each in events if isinstance(each, dict) and each.get("state_key") == bot]
    return str(own[-1].get("sender")) if own else ""


def since_invited(events: list[JsonIn], bot: str) -> list[JsonIn]:
    """A room that was just joined comes with its history, which was not meant for the bot."""
    start = 0
    for index, event in enumerate(events):
        if event.get("state_key") == bot and event["content"].get("membership") == "invite":
            start = index
    return events[start:]


def is_written(event: JsonIn) -> bool:
    """By a person: a notice is another bot's, and an edit or a reaction asks for nothing."""
    content = event["content"]
    if _part(content, "m.relates_to", dict).get("rel_type") in ("m.replace", "m.annotation"):
        return False
    is_encrypted: bool = event["type"] == "m.room.encrypted"
    return is_encrypted or content.get("msgtype") not in (None, "m.notice")


def read(room: str, event: JsonIn, bot: str, is_direct: bool, locate: Locate) -> Incoming:
    """Its `context` is the id of what it replies to, or None if it is encrypted."""
    content, sender = event["content"], event["sender"]
    relation = _part(content, "m.relates_to", dict)
    thread = _part(relation, "event_id", str) if relation.get("rel_type") == "m.thread" else ""
    text, attachments = parts_of(content, locate)
    is_called = bot in _part(_part(content, "m.mentions", dict), "user_ids", list) or bot in text
    # An app puts the name that is called first, as a link in the formatted text.
    link, name = _part(content, "formatted_body", str), ""
    if link.startswith("<a ") and f'/{bot}"' in unescaped(link.partition(">")[0]):
        name, is_called = link.partition(">")[2].partition("<")[0], True
    for call in (bot, name):
        if call and text.startswith(call):
            text = text[len(call) :].lstrip(":, ")
    message = Incoming(event["event_id"], sender * is_direct + room, sender, sender, text, thread)
    message.is_direct, message.is_addressed, message.attachments = is_direct, is_called, attachments
    if event["type"] != "m.room.encrypted":
        replied = {} if relation.get("is_falling_back") else _part(relation, "m.in_reply_to", dict)
        message.context = _part(replied, "event_id", str)
    return message


def parts_of(content: JsonIn, locate: Locate) -> tuple[str, list[Attachment]]:
    text, address = _part(content, "body", str), _part(content, "url", str)
    if text.startswith("> <") and "m.in_reply_to" in _part(content, "m.relates_to", dict):
        text = text.partition("\n\n")[2]  # An older app repeats what it replies to.
    if not address:
        return text, []
    name, size = _part(content, "filename", str) or text, _part(content, "info", dict)
    kind = PICTURE if content.get("msgtype") == "m.image" else FILE
    kind = VOICE if "org.matrix.msc3245.voice" in content else kind
    file = Attachment(kind, locate(address), name, _part(size, "size", int))
    return "" if text == name else text, [file]


def _part(content: JsonIn, key: str, kind: type) -> Any:
    """Empty if it is missing, or of another kind."""
    return content[key] if type(content.get(key)) is kind else kind()
