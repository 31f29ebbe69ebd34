"""Reads one of QQ's messages: who is meant, what is quoted, and what is attached."""

from typing import TYPE_CHECKING

from channels.services.incoming import FILE, PICTURE, VOICE, Attachment, Download, Incoming

if TYPE_CHECKING:
    from system.shapes import JsonIn

EVENTS = ("C2C_MESSAGE_CREATE", "GROUP_AT_MESSAGE_CREATE", "GROUP_MESSAGE_CREATE")
_QUOTES = "ref_msg_idx="
_FORWARDED = 102  # A chat's record, which QQ writes out as the content.


def read(kind: str, data: JsonIn) -> tuple[Incoming, str]:
    """Also the index of the message that it quotes, if any."""
    author, group = data["author"], data.get("group_openid")
    sender = author["member_openid" if group else "user_openid"]
    chat = "groups/" + group if group else "users/" + sender
    message = Incoming(
        data["id"], chat, sender, author.get("username") or "QQ user " + sender[-6:], ""
    )
    message.is_direct = not group
    message.is_addressed = kind != "GROUP_MESSAGE_CREATE"  # That one is all that a group says.
    words, files = _content(data)
    for mention in data.get("mentions") or ():
        name = "" if mention.get("is_you") else "@" + mention.get("username", "someone")
        message.is_addressed |= not name
        for key in ("id", "member_openid"):
            words = words.replace(f"<@{mention.get(key)}>", name)
    if data.get("message_type") == _FORWARDED:
        message.quote(words, files)
    else:
        message.text, message.attachments = words.strip(), files
    for element in data.get("msg_elements") or ():
        message.quote(*_content(element))
    facts = data.get("message_scene", {}).get("ext", ())
    return message, "".join([each[len(_QUOTES) :] for each in facts if each.startswith(_QUOTES)])


def _content(data: JsonIn) -> tuple[str, list[Attachment]]:
    words, files = data.get("content", ""), []
    for each in data.get("attachments") or ():
        kind, url, name = each.get("content_type", ""), each["url"], each.get("filename", "")
        if kind != "voice":
            what = PICTURE if kind.startswith("image/") else FILE
            files.append(Attachment(what, _download(url), name, each.get("size", 0)))
        elif each.get("asr_refer_text"):  # QQ's own transcript.
            words += "\n" + each["asr_refer_text"]
        elif each.get("voice_wav_url"):
            files.append(Attachment(VOICE, _download(each["voice_wav_url"]), "voice.wav"))
    return words, files


def _download(url: str) -> Download:
    return Download("https:" + url if url.startswith("//") else url)
