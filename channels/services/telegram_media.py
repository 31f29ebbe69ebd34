"""Telegram's photos and voice messages. A photo passes through the SD card, in pieces."""

import binascii
import os
from typing import TYPE_CHECKING, Any, Callable, Iterator

from agent.caller import GUEST
from channels import sending
from channels.channel import ChannelError, refusing
from drivers.camera import photos
from firmware.features.voice.errors import SpeechError
from system.errors import HardwareError

if TYPE_CHECKING:
    from agent.turn import Turn
    from channels.channel import Content, Fetch
    from channels.services.telegram import Telegram
    from system.card import Card

MAX_SIDE_PX = 1280  # As the device's own photos. A model sees no more in a larger one.
MAX_VOICE_BYTES = 2 * 1024 * 1024
DOWNLOAD_TIMEOUT_MS = 120_000
_VOICE_FORMATS = {"audio/mpeg": "mp3", "audio/mp4": "m4a"}
_UNREADABLE = ("document", "audio", "video", "video_note", "sticker", "location", "contact", "poll")


def fetcher(bot: Telegram, message: dict[str, Any]) -> Fetch | None:
    """What gets the message's attachment, when its turn comes."""
    caption = message.get("caption", "")
    if "photo" in message:
        sizes = sorted(message["photo"], key=lambda size: size["width"])
        fitting = [size for size in sizes if max(size["width"], size["height"]) <= MAX_SIDE_PX]
        return lambda: _photo(bot, (fitting or sizes[:1])[-1], caption)
    if message.get("document", {}).get("mime_type") == "image/jpeg":
        return lambda: _photo(bot, message["document"], caption)
    if "voice" in message:
        return lambda: _voice(bot, message["voice"], caption)
    if any(kind in message for kind in _UNREADABLE):
        return refusing("I can read only text, photos and voice messages.")
    return None


async def send_photos(bot: Telegram, chat: str, turn: Turn) -> None:
    """Those that the agent took or looked at. A guest was never allowed to see them."""
    for photo in () if turn.caller.role == GUEST else turn.photos:
        if isinstance(photo, photos.Base64Photo) and not isinstance(photo, _Received):
            await _send_photo(bot, chat, photo.path)


async def _send_photo(bot: Telegram, chat: str, path: str) -> None:
    try:
        form = _PhotoForm(bot.link.parts.card, path, chat)
        await sending.with_retries(bot.method, "sendPhoto", form, form.headers)
    except HardwareError as error:
        raise ChannelError(error.message)


async def _photo(bot: Telegram, file: dict[str, Any], caption: str) -> Content:
    card = bot.link.parts.card
    try:
        with card:
            path = photos.free_path(bot.link.parts.clock).replace("IMG", "TG" + _random_hex(2))
        with card.creating(path) as saved:
            await _download(bot, file, photos.MAX_BYTES, saved.write)
        return f"{caption}\n[A photo, saved as {path}]".lstrip(), [_Received(card, path)]
    except HardwareError as error:
        raise ChannelError("The photo could not be taken in. " + error.message)


async def _voice(bot: Telegram, voice: dict[str, Any], caption: str) -> Content:
    speech = bot.link.parts.speech
    pieces: list[bytes] = []

    async def read() -> bytes:
        return pieces.pop(0) if pieces else b""

    # Held in memory, as a download and an upload at once would need two sockets. There may be one.
    if speech.can_transcribe:  # If not, it says why below.
        await _download(bot, voice, MAX_VOICE_BYTES, pieces.append)
    try:
        kind = _VOICE_FORMATS.get(voice.get("mime_type", ""), "ogg")
        said = await speech.transcribe(read, kind, sum(map(len, pieces)))
    except SpeechError as error:
        raise ChannelError(str(error))
    if not said:
        raise ChannelError("I heard no words in that.")
    return f"{caption}\n{said}".lstrip(), []


async def _download(
    bot: Telegram, file: dict[str, Any], max_bytes: int, write: Callable[[bytes], Any]
) -> None:
    too_large = ChannelError(f"That is over {max_bytes >> 20} MB. Send a smaller one.")
    if file.get("file_size", 0) > max_bytes:
        raise too_large
    found = await bot.method("getFile", {"file_id": file["file_id"]})
    url = bot.url("file/bot", found.get("file_path", ""))
    async with bot.link.http.request("GET", url, timeout_ms=DOWNLOAD_TIMEOUT_MS) as response:
        if response.status != 200:
            raise bot.refusal(f"HTTP {response.status} in place of the file")
        while piece := await response.read():
            max_bytes -= len(piece)
            if max_bytes < 0:
                raise too_large
            write(piece)


class _Received(photos.Base64Photo):
    """The sender has it already."""


class _PhotoForm:
    def __init__(self, card: Card, path: str, chat: str) -> None:
        boundary = _random_hex(16)
        field = f"--{boundary}\r\nContent-Disposition: form-data; name="
        self._head = (
            f'{field}"chat_id"\r\n\r\n{chat}\r\n'
            + f'{field}"photo"; filename="photo.jpg"\r\nContent-Type: image/jpeg\r\n\r\n'
        ).encode()
        self._tail = f"\r\n--{boundary}--\r\n".encode()
        self._card, self._path = card, path
        self.headers = {"Content-Type": "multipart/form-data; boundary=" + boundary}
        self.size = len(self._head) + photos.checked_size(card, path) + len(self._tail)

    def __iter__(self) -> Iterator[bytes | memoryview]:
        yield self._head
        yield from photos.pieces(self._card, self._path)
        yield self._tail


def _random_hex(size: int) -> str:
    return binascii.hexlify(os.urandom(size)).decode()
