"""Slack's markup, and its messages as they arrive."""

from typing import TYPE_CHECKING, Callable

from channels.services.dialect import MARKS, ZERO_WIDTH, Dialect, is_bare_address
from channels.services.incoming import FILE, VOICE, Attachment, Download, Incoming

if TYPE_CHECKING:
    from system.shapes import JsonIn

    Locate = Callable[[str], Download]

KEPT_THREADS = 16  # In which the bot answers without a mention.
_WRITTEN = (None, "file_share", "thread_broadcast")
_BESIDE_MARKS = " .,:;!?()"
_SOFT_HYPHEN = "\u00ad"


class Mrkdwn(Dialect):
    """It has no backslash. A mark opens nothing within a word, so a soft hyphen begins one."""

    bold, italic, struck, code = ("*", "*"), ("_", "_"), ("~", "~"), ("`", "`")
    code_block = ("```\n", "\n```")
    link = "<{address}|{text}>"
    escapes = (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"))
    code_escapes = escapes + (("```", "`\u200b`\u200b`"),)

    def escape(self, text: str) -> str:
        words = super().escape(text).split(" ")
        return " ".join([w if MARKS.isdisjoint(w.encode()) else _disarmed(w) for w in words])

    def wrapped(self, pair: tuple[str, str], inside: str, before: str, after: str) -> str:
        """Within a word, or amid Chinese, marks count only beside a zero-width space."""
        start, end = (ZERO_WIDTH * (each not in _BESIDE_MARKS) for each in (before, after))
        return start + pair[0] + inside + pair[1] + end


def _disarmed(word: str) -> str:
    for mark in "" if is_bare_address(word) else "*_~`":
        if mark in word:
            parts = word.split(mark)
            armed = [each if each[-1:].isalpha() else each + _SOFT_HYPHEN for each in parts[:-1]]
            word = mark.join(armed + parts[-1:])
    return word


def read(event: JsonIn, bot: str, locate: Locate) -> Incoming | None:
    """None for whatever a person did not write."""
    is_written = event["type"] in ("message", "app_mention") and event.get("subtype") in _WRITTEN
    if not is_written or "bot_id" in event or event.get("user", bot) == bot:
        return None
    room, user, is_direct = event["channel"], event["user"], event.get("channel_type") == "im"
    name = event.get("user_profile", {}).get("real_name") or "Slack user " + user[-6:]
    thread = event.get("thread_ts") or ("" if is_direct else event["ts"])
    message = Incoming(room + event["ts"], room, user, name, _text_of(event, bot), thread)
    message.is_direct, message.is_addressed = is_direct, f"<@{bot}>" in event["text"]
    message.attachments, message.context = _files(event, locate), event
    for shared in event.get("attachments", ()):
        if shared.get("is_share") or shared.get("is_msg_unfurl"):
            quote(message, shared, bot, locate)
    return message


def quote(message: Incoming, other: JsonIn, bot: str, locate: Locate) -> None:
    message.quote(_text_of(other, bot), _files(other, locate))


def _text_of(message: JsonIn, bot: str) -> str:
    """A link is <address|label>, and a person or a channel is <@id> or <#id|name>."""
    text: str = message.get("text", "").replace(f"<@{bot}>", "")
    first, *rest = text.split("<")
    parts = [first]
    for each in rest:
        inside, _, after = each.partition(">")
        target, _, label = inside.partition("|")
        if not label or target.endswith(label):  # Slack links a typed address or number by itself.
            parts.append((label or target) + after)
        else:
            parts.append(f"{label} ({target}){after}")
    text = "".join(parts).replace("&lt;", "<").replace("&gt;", ">")
    return text.replace("&amp;", "&").strip()


def _files(message: JsonIn, locate: Locate) -> list[Attachment]:
    def attachment(file: JsonIn) -> Attachment:
        async def where() -> Download:
            return locate(file.get("url_private_download") or file["url_private"])

        kind = VOICE if file.get("subtype") == "slack_audio" else FILE
        return Attachment(kind, where, file.get("name") or "", file.get("size", 0))

    return [attachment(file) for file in message.get("files", ()) if "url_private" in file]
