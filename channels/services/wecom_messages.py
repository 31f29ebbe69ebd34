"""WeCom's messages as they arrive. Each file is encrypted with a key of its own."""

import binascii
from typing import TYPE_CHECKING

import cryptolib

from channels.services.incoming import FILE, PICTURE, Attachment, Download, Incoming
from system.net.url import unescaped

if TYPE_CHECKING:
    from channels.services.wire import Wire
    from system.shapes import JsonIn

_CBC = 2


def read(body: JsonIn, request: str) -> Incoming:
    """Its chat is "users/ID" or "groups/ID", and its `context` the id of the request to answer."""
    sender, is_direct = body["from"]["userid"], body["chattype"] == "single"
    text, attachments = _parts_of(body)
    if not is_direct and text.startswith("@"):  # In a group, only mentions come.
        text = "".join(text.replace("\u2005", " ").split(None, 1)[1:])
    chat = "users/" + sender if is_direct else "groups/" + body["chatid"]
    message = Incoming(body["msgid"], chat, sender, sender, text)
    message.is_direct, message.is_addressed = is_direct, True
    message.attachments, message.context = attachments, request
    if "quote" in body:
        message.quote(*_parts_of(body["quote"]))
    return message


async def name_files(wire: Wire, message: Incoming) -> None:
    """A file's name comes only with its download, so that is begun once just for its head."""
    for file in message.attachments:
        if file.kind == FILE and isinstance(file.where, Download):
            async with wire.link.http.request("GET", wire.as_secure(file.where.url)) as response:
                given = response.headers.get("content-disposition", "")
            name = given.partition("filename*=")[2].partition("''")[2]
            name = name or given.partition("filename=")[2]
            file.name = unescaped(name.partition(";")[0].strip('" '))


def _parts_of(body: JsonIn) -> tuple[str, list[Attachment]]:
    """Of a voice message, WeCom's own transcript is taken."""
    words, files = [], []
    for part in body["mixed"]["msg_item"] if body["msgtype"] == "mixed" else [body]:
        content = part.get(part["msgtype"], {})
        words.append(content.get("content", ""))
        if "aeskey" in content:
            key = binascii.a2b_base64(content["aeskey"].rstrip("=") + "=")
            place = Download(content["url"], cipher=cryptolib.aes(key, _CBC, key[:16]))
            files.append(Attachment(PICTURE if part["msgtype"] == "image" else FILE, place))
    return "\n".join(words).strip(), files
