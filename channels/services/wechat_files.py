"""WeChat's pictures and files. Each lies on its CDN, encrypted with a key of its own."""

import binascii
import hashlib
import os
from typing import TYPE_CHECKING, Awaitable, Callable, Iterator

import cryptolib

from channels.channel import ChannelError
from channels.file import Body
from channels.services.download import TIMEOUT_MS
from channels.services.incoming import FILE, PICTURE, Attachment, Download
from system.net.url import escaped
from system.pacing import Pacer

if TYPE_CHECKING:
    from channels.file import File
    from channels.services.wire import Wire
    from system.shapes import JsonIn

CDN = "https://novac2c.cdn.weixin.qq.com/c2c"  # For an answer that names no whole address.
_ECB, _BLOCK_BYTES = 1, 16
_IMAGE_ITEM, _FILE_ITEM = 2, 4
_IMAGE_UPLOAD, _FILE_UPLOAD = 1, 3
_KINDS = (("image_item", PICTURE, ""), ("file_item", FILE, ""), ("video_item", FILE, "video.mp4"))


def attachments(item: JsonIn) -> list[Attachment]:
    found = [(item[key], kind, name) for key, kind, name in _KINDS if "media" in item.get(key, ())]
    return [
        Attachment(kind, _locator(file), file.get("file_name", name), int(file.get("len") or 0))
        for file, kind, name in found
    ]


async def uploaded(
    wire: Wire, file: File, user: str, post: Callable[[str, JsonIn], Awaitable[JsonIn]]
) -> JsonIn:
    """The item of a message that shows the file."""
    key, name, digest, pacer = os.urandom(16), os.urandom(16).hex(), hashlib.md5(), Pacer()
    for piece in file:
        digest.update(piece)
        await pacer.rest()
    body = _encrypted(file, key)
    facts = {"rawsize": file.size, "rawfilemd5": digest.digest().hex(), "filesize": body.size}
    request: JsonIn = {"filekey": name, "aeskey": key.hex(), "to_user_id": user}
    request["media_type"] = _IMAGE_UPLOAD if file.is_picture else _FILE_UPLOAD
    place = await post("getuploadurl", request | facts | {"no_need_thumb": True})
    url = place.get("upload_full_url") or (
        f"{CDN}/upload?encrypted_query_param={escaped(place['upload_param'])}&filekey={name}"
    )
    headers = {"Content-Type": "application/octet-stream"}
    async with wire.link.http.request(
        "POST", wire.as_secure(url), headers, body, TIMEOUT_MS
    ) as answer:
        ticket = answer.headers.get("x-encrypted-param")
    if answer.status != 200 or not ticket:
        raise wire.refusal(answer.headers.get("x-error-message", answer.status), answer.status)
    written_key = binascii.b2a_base64(key.hex().encode(), newline=False).decode()
    media = {"encrypt_query_param": ticket, "aes_key": written_key, "encrypt_type": 1}
    if file.is_picture:
        return {"type": _IMAGE_ITEM, "image_item": {"media": media, "mid_size": body.size}}
    named = {"media": media, "file_name": file.name, "len": str(file.size)}
    return {"type": _FILE_ITEM, "file_item": named}


def _locator(file: JsonIn) -> Callable[[], Awaitable[Download]]:
    async def locate() -> Download:
        media = file["media"]
        ticket = escaped(media.get("encrypt_query_param", ""))
        url = media.get("full_url") or f"{CDN}/download?encrypted_query_param={ticket}"
        try:
            key = file.get("aeskey", "").encode() or binascii.a2b_base64(media.get("aes_key", ""))
            key = binascii.unhexlify(key) if len(key) == 2 * _BLOCK_BYTES else key
            return Download(url, None, cryptolib.aes(key, _ECB) if key else None)
        except ValueError:
            raise ChannelError("WeChat sent that file with a key that cannot be used.")

    return locate


def _encrypted(file: File, key: bytes) -> Body:
    padding = _BLOCK_BYTES - file.size % _BLOCK_BYTES

    def read() -> Iterator[bytes]:
        cipher = cryptolib.aes(key, _ECB)
        for blocks in file.between(b"", bytes([padding]) * padding).blocks(_BLOCK_BYTES):
            yield blocks and cipher.encrypt(blocks)

    return Body(file.size + padding, read)
