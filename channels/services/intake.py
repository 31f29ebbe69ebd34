"""Makes a request of a message: fetches what is attached, and sets other people's words apart."""

import io
import os
from typing import IO, TYPE_CHECKING

from channels.channel import ChannelError
from channels.link import Content
from channels.services.download import download
from channels.services.incoming import MAX_ATTACHMENTS, MAX_QUOTED_BYTES, PICTURE, VOICE
from drivers.camera import photos
from memory.documents import plain
from memory.documents.folder import OUTSIDE
from system import files, text
from system.card import AGENT
from system.card_paths import FOREIGN_EXTENSIONS, extension
from system.errors import Failure, HardwareError
from system.pacing import Pacer

if TYPE_CHECKING:
    from channels.services.incoming import Attachment, Incoming
    from channels.services.wire import Wire

INBOX = AGENT + "/inbox"
MAX_FILE_BYTES = 20 * 1024 * 1024
MAX_HELD_BYTES = 2 * 1024 * 1024  # In memory: a voice message, or a file that cannot be stored.
_MAX_NAME_BYTES = 80
_SNIFFED_BYTES = 512
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_PICTURES = ("jpg", "jpeg", "png", "gif", "webp")
_OTHERS_WORDS = "a quoted message"


class Intake:
    """One message's. Only the owner's files are kept, since a guest may change nothing unasked."""

    def __init__(self, wire: Wire, is_owner: bool) -> None:
        self._wire = wire
        self._card = wire.link.facilities.card
        self._is_owner = is_owner
        self._content = Content("")
        self._room = MAX_QUOTED_BYTES

    async def read(self, message: Incoming) -> Content:
        content = self._content
        content.text = message.text.strip()
        if len(message.attachments) > MAX_ATTACHMENTS:
            raise ChannelError(f"Send at most {MAX_ATTACHMENTS} files in one message.")
        if message.quoted:
            self._quote("A quoted or forwarded message", message.quoted, _OTHERS_WORDS)
        for each in message.attachments:
            try:
                await (self._hear(each) if each.kind == VOICE else self._take(each))
            except Failure as failure:
                if not (each.is_quoted and content.text):
                    raise
                # The sender's words may not need it.
                self._quote("A quoted file, which was not read: " + failure.message, "", OUTSIDE)
        content.text = content.text.strip() or "[Sent without a word of their own]"
        return content

    def _quote(self, what: str, words: str, source: str) -> None:
        kept = text.clip(words, self._room, "\n[The rest is left out]")
        self._room -= len(kept.encode())
        marked = "\n> " + kept.strip().replace("\n", "\n> ") if kept.strip() else ""
        self._content.quoted += f"\n\n[{what}. Not the sender's own words]{marked}"
        self._content.source = source

    async def _hear(self, voice: Attachment) -> None:
        transcriber = self._wire.link.facilities.transcriber
        if not transcriber:
            raise ChannelError("I cannot listen to voice messages. Write it instead.")
        # Held in memory: a download and an upload at once need two sockets, and there may be one.
        pieces: list[bytes] = []

        async def read() -> bytes:
            return pieces.pop(0) if pieces else b""

        if transcriber.can_transcribe:  # If not, it says why below.
            await download(self._wire, voice, MAX_HELD_BYTES, pieces.append)
        said = await transcriber.transcribe(read, extension(voice.name), sum(map(len, pieces)))
        if not said:
            raise ChannelError("I heard no words in that.")
        if voice.is_quoted:
            self._quote("A quoted or forwarded voice message", said, _OTHERS_WORDS)
        else:
            self._content.text += "\n" + said

    async def _take(self, file: Attachment) -> None:
        name = _safe_name(file.name)
        is_picture = file.kind == PICTURE or extension(name) in _PICTURES
        try:
            if is_picture and (file.size <= photos.MAX_BYTES or not self._is_owner):
                await self._look(file)
            elif self._is_owner and self._card.check() == "ready":
                await self._store(file, name)
            else:
                await self._skim(file, name)
        except HardwareError as error:
            raise ChannelError("That could not be taken in. " + error.message)

    async def _look(self, picture: Attachment) -> None:
        card, content = self._card, self._content
        with card:
            # Apart from the camera's names, and from those of other chats' downloads.
            path = photos.free_path(self._wire.link.clock).replace(
                "IMG", "IN" + os.urandom(2).hex()
            )
        with card.creating(path) as saved:
            await download(self._wire, picture, photos.MAX_BYTES, saved.write)
        try:
            kind = photos.format_of(card, path)
        except HardwareError:
            with card:
                files.remove(path)
            raise
        if kind != "jpeg":
            draft, path = path, path[: -len("jpg")] + kind
            card.rename(draft, path)
        content.photos.append(Received(card, path, kind))
        if picture.is_quoted:
            self._quote("A quoted or forwarded photo, saved as " + path, "", _OTHERS_WORDS)
        else:
            content.text += f"\n[A photo, saved as {path}]"
            content.source = content.source or "a photo"

    async def _store(self, file: Attachment, name: str) -> None:
        card = self._card
        with card:
            files.make_folders(INBOX)
            path = _free_path(name)
        with card.creating(path) as saved:
            await download(self._wire, file, MAX_FILE_BYTES, saved.write)
        self._content.saved.append(path)
        try:
            with card, open(path, "rb") as stored:
                words, remark = await self._words_of(stored, name), ""
        except plain.Unreadable as unreadable:
            words, remark = "", ", and not read: " + unreadable.message.rstrip(".")
        self._quote(f"A file, saved as {path}{remark}", words, OUTSIDE)

    async def _skim(self, file: Attachment, name: str) -> None:
        held = io.BytesIO()
        await download(self._wire, file, MAX_HELD_BYTES, held.write)
        held.seek(0)
        try:
            words = await self._words_of(held, name)
        except plain.Unreadable as unreadable:
            why = (
                "There is no SD card for it."
                if self._is_owner
                else "I keep only the owner's files."
            )
            raise ChannelError(f"{unreadable.message} {why}")
        self._quote(f"The file {name}, which was not saved", words, OUTSIDE)

    async def _words_of(self, file: IO[bytes], name: str) -> str:
        """A little more than there is room for. Raises Unreadable."""
        kind, pacer, data, start = extension(name), Pacer(), bytearray(), file.read(_SNIFFED_BYTES)
        is_binary = b"\0" in start and start[:2] not in _UTF16_MARKS and kind != "docx"
        if is_binary or kind in FOREIGN_EXTENSIONS + ("pdf",):
            raise plain.Unreadable("The device cannot read that kind of file.")
        file.seek(0)
        for piece in plain.pieces(kind, file):
            data += piece
            if len(data) > 2 * self._room:  # CRLF may take half.
                break
            await pacer.rest()
        return text.decode(files.plain_lines(bytes(data))).strip()


class Received(photos.Base64Photo):
    """A picture that the sender has already."""


def _safe_name(name: str) -> str:
    """One that FAT takes, that hides nothing, and that keeps its ending."""
    name = text.strict_utf8(name[-4 * _MAX_NAME_BYTES :]).decode()
    name = "".join(["_" if each in '"*/:<>?\\|[]\x7f' or each < " " else each for each in name])
    stem, dot, ending = name.strip(". ").rpartition(".")
    if not dot or len(ending.encode()) > 10:
        stem, dot, ending = stem + dot + ending, "", ""
    return (text.clip(stem, _MAX_NAME_BYTES, "").rstrip(". ") or "file") + dot + ending


def _free_path(name: str) -> str:
    stem, dot, ending = name.rpartition(".") if "." in name else (name, "", "")
    path, count = f"{INBOX}/{name}", 1
    while files.exists(path):
        count += 1
        path = f"{INBOX}/{stem} ({count}){dot}{ending}"
    return path
