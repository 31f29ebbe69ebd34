"""Reads one of Telegram's messages: who is meant, what is quoted, and what is attached."""

from typing import TYPE_CHECKING, Awaitable, Callable

from channels.services.incoming import FILE, PICTURE, VOICE, Attachment, Incoming

if TYPE_CHECKING:
    from channels.services.incoming import Download
    from system.shapes import JsonIn

    Locate = Callable[[str], Awaitable[Download]]

MAX_SIDE_PX = 1280  # As the device's own photos. A model sees no more in a larger one.
_VOICE_FORMATS = {"audio/mpeg": "mp3", "audio/mp4": "m4a"}
_FILES = (("document", ""), ("audio", "audio.mp3"), ("video", "video.mp4"))
_UNREADABLE = ("video_note", "sticker", "location", "contact", "poll", "rich_message")


def read(update: JsonIn, bot: JsonIn, locate: Locate) -> Incoming | None:
    """None for news such as a changed title, and for another bot's command."""
    message = update.get("message", {})
    words, files = _words(message), _attachments(message, locate)
    if "from" not in message or not (words or files or any(k in message for k in _UNREADABLE)):
        return None
    if "sender_chat" in message:  # All anonymous admins, of every group, share one id.
        return None
    sender, chat = message["from"], message["chat"]
    name = (sender.get("first_name", "") + " " + sender.get("last_name", "")).strip()
    # Outside a forum, a chain of replies has a thread's id too, and nothing can be sent to it.
    topic = str(message["message_thread_id"]) if message.get("is_topic_message") else ""
    taken = Incoming(update["update_id"], str(chat["id"]), str(sender["id"]), name, "", topic)
    taken.is_direct = chat["type"] == "private"
    taken.is_sequel = "forward_origin" in message or "media_group_id" in message
    if "forward_origin" in message:
        taken.quote(words, files)
        return taken
    taken.text, taken.is_addressed = _without_mention(words, bot["username"])
    if not taken.is_direct and taken.text.startswith("/") and "@" in taken.text.split()[0]:
        return None
    taken.attachments = files
    replied = message.get("reply_to_message") or message.get("external_reply")
    if replied and "forum_topic_created" not in replied:  # All of a topic replies to its start.
        taken.is_addressed |= replied.get("from", {}).get("id") == bot["id"]
        is_part = "quote" in message
        quoted = message["quote"]["text"] if is_part else _words(replied)
        taken.quote(quoted, [] if is_part and quoted else _attachments(replied, locate))
    return taken


def _words(message: JsonIn) -> str:
    words: str = message.get("text") or message.get("caption", "")
    return words


def _without_mention(words: str, username: str) -> tuple[str, bool]:
    """Also whether there was one. One within a sentence stays."""
    mention, lowered = "@" + username.lower(), words.lower()
    at = lowered.find(mention)
    while at >= 0:
        before, after = words[:at], words[at + len(mention) :]
        is_command = before.startswith("/") and " " not in before
        if not (_is_in_name(after[:1]) or (_is_in_name(before[-1:]) and not is_command)):
            is_at_end = is_command or not (before.strip() and after.strip())
            return (before + after).strip().lstrip(",: ") if is_at_end else words, True
        at = lowered.find(mention, at + 1)
    return words, False


def _is_in_name(character: str) -> bool:
    return character.isalpha() or character.isdigit() or character == "_"


def _attachments(message: JsonIn, locate: Locate) -> list[Attachment]:
    def one(kind: str, file: JsonIn, name: str) -> list[Attachment]:
        name, size = file.get("file_name", name), file.get("file_size", 0)
        return [Attachment(kind, lambda: locate(file["file_id"]), name, size)]

    if "photo" in message:
        sizes = sorted(message["photo"], key=lambda size: size["width"])
        fitting = [size for size in sizes if max(size["width"], size["height"]) <= MAX_SIDE_PX]
        return one(PICTURE, (fitting or sizes[:1])[-1], "")
    if voice := message.get("voice"):
        return one(VOICE, voice, "voice." + _VOICE_FORMATS.get(voice.get("mime_type", ""), "ogg"))
    for key, name in _FILES:
        if file := message.get(key):
            return one(FILE, file, "photo.jpg" if file.get("mime_type") == "image/jpeg" else name)
    return []
