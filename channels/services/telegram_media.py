"""Telegram's photos and voice messages. A photo passes through the SD card, in pieces."""

import binascii
import os
from typing import TYPE_CHECKING, Callable, Iterator

from channels import sending
from channels.channel import ChannelError, refusing
from drivers.camera import photos
from system.errors import HardwareError
from system.net.multipart import Multipart

if TYPE_CHECKING:
    from agent.turn import Turn
    from channels.channel import Transcriber
    from channels.link import Content, Fetch
    from channels.services.telegram_bot import Bot
    from system.card import Card
    from system.shapes import JsonIn

MAX_SIDE_PX = 1280  # As the device's own photos. A model sees no more in a larger one.
MAX_VOICE_BYTES = 2 * 1024 * 1024
DOWNLOAD_TIMEOUT_MS = 120_000
_VOICE_FORMATS = {"audio/mpeg": "mp3", "audio/mp4": "m4a"}
_UNREADABLE = ("document", "audio", "video", "video_note", "sticker", "location", "contact", "poll")


class Media:
    """The attachments of one bot's messages, both ways."""

    def __init__(self, bot: Bot, card: Card, transcriber: Transcriber | None) -> None:
        self._bot = bot
        self._card = card
        self._transcriber = transcriber

    def fetcher(self, message: JsonIn) -> Fetch | None:
        """What gets the message's attachment, when its turn comes."""
        caption = message.get("caption", "")
        if "photo" in message:
            sizes = sorted(message["photo"], key=lambda size: size["width"])
            fitting = [size for size in sizes if max(size["width"], size["height"]) <= MAX_SIDE_PX]
            return lambda: self._photo((fitting or sizes[:1])[-1], caption)
        if message.get("document", {}).get("mime_type") == "image/jpeg":
            return lambda: self._photo(message["document"], caption)
        if "voice" in message:
            return lambda: self._voice(message["voice"], caption)
        if any(kind in message for kind in _UNREADABLE):
            return refusing("I can read only text, photos and voice messages.")
        return None

    async def send_photos(self, chat: str, turn: Turn) -> None:
        """Those that the agent took or looked at."""
        for photo in turn.photos if turn.caller.sees_private else ():
            if isinstance(photo, photos.Base64Photo) and not isinstance(photo, _Received):
                body = _PhotoForm(self._card, photo.path, chat)
                await sending.with_retries(self._bot.method, "sendPhoto", body, body.form.headers)

    async def _photo(self, file: JsonIn, caption: str) -> Content:
        card, mark = self._card, "TG" + binascii.hexlify(os.urandom(2)).decode()
        try:
            with card:
                path = photos.free_path(self._bot.link.clock).replace("IMG", mark)
            with card.creating(path) as saved:
                await self._download(file, photos.MAX_BYTES, saved.write)
            return f"{caption}\n[A photo, saved as {path}]".lstrip(), [_Received(card, path)]
        except HardwareError as error:
            raise ChannelError("The photo could not be taken in. " + error.message)

    async def _voice(self, voice: JsonIn, caption: str) -> Content:
        if not self._transcriber:
            raise ChannelError("I cannot listen to voice messages. Write it instead.")
        # Held in memory: a download and an upload at once need two sockets, and there may be one.
        pieces: list[bytes] = []

        async def read() -> bytes:
            return pieces.pop(0) if pieces else b""

        if self._transcriber.can_transcribe:  # If not, it says why below.
            await self._download(voice, MAX_VOICE_BYTES, pieces.append)
        kind = _VOICE_FORMATS.get(voice.get("mime_type", ""), "ogg")
        said = await self._transcriber.transcribe(read, kind, sum(map(len, pieces)))
        if not said:
            raise ChannelError("I heard no words in that.")
        return f"{caption}\n{said}".lstrip(), []

    async def _download(
        self, file: JsonIn, max_bytes: int, write: Callable[[bytes], object]
    ) -> None:
        bot = self._bot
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
    """A photo that the sender has already."""


class _PhotoForm:
    def __init__(self, card: Card, path: str, chat: str) -> None:
        self.form = Multipart({"chat_id": chat}, "photo", "photo.jpg", "image/jpeg")
        self.size = self.form.size_with(photos.checked_size(card, path))
        self._card, self._path = card, path

    def __iter__(self) -> Iterator[bytes | memoryview]:
        yield self.form.head
        yield from photos.pieces(self._card, self._path)
        yield self.form.tail
