"""The two calls. Sound passes through both in pieces, and is never held whole."""

from typing import TYPE_CHECKING, Awaitable, Callable

from firmware.features.voice import errors
from firmware.features.voice.service import SPEECH_RATE, TO_SPEECH, TO_TEXT, SpeechService
from system import jsontext
from system.errors import Failure
from system.net import HttpClient, NetError

if TYPE_CHECKING:
    from firmware.features.voice.realtime import Realtime
    from system.net.response import Response
    from system.settings import Settings

PATIENCE_MS = 60_000  # Without progress. A server may first have to load its model.
MAX_TRANSCRIPT_BYTES = 256 * 1024
MAX_SPEECH_BYTES = 300 * 2 * SPEECH_RATE  # Five minutes, for one request.

_PCM_TYPES = ("", "audio/pcm", "audio/l16", "audio/raw", "application/octet-stream")
_CONTAINERS = (b"RIFF", b"ID3", b"OggS", b"fLaC")


class Speech:
    """The client of both speech services."""

    def __init__(self, http: HttpClient, settings: Settings) -> None:
        self._http = http
        self._settings = settings
        self._realtime: Realtime | None = None

    @property
    def can_transcribe(self) -> bool:
        return TO_TEXT.is_configured(self._settings)

    @property
    def can_speak(self) -> bool:
        return TO_SPEECH.is_configured(self._settings)

    @property
    def transcribes_locally(self) -> bool:
        return SpeechService(TO_TEXT, self._settings).url.is_local

    async def transcribe(
        self, read: Callable[[], Awaitable[bytes]], format: str, size: int | None = None
    ) -> str:
        """The words in a file, if any. `read` gives its next piece, and nothing at its end."""
        from firmware.features.voice.upload import SoundUpload

        service = SpeechService(TO_TEXT, self._settings)
        fields = {"model": service.values["model"], "response_format": "json"}
        if service.values["language"]:
            takes_list = service.values["model"].startswith("gpt-transcribe")
            fields["languages[]" if takes_list else "language"] = service.values["language"]
        body = SoundUpload(fields, read, format, size)
        headers = service.headers | body.headers
        try:
            async with self._http.request("POST", service.url, headers, body, PATIENCE_MS) as reply:
                if reply.status != 200:
                    raise await errors.from_response(service, reply)
                answer = await reply.read_all(MAX_TRANSCRIPT_BYTES)
        except NetError as error:
            raise errors.from_network(error)
        try:
            return _without_tags(jsontext.loads(answer)["text"].strip())
        except (ValueError, KeyError, TypeError, AttributeError):
            raise errors.not_a_speech_service(service)

    async def synthesize(self, text: str, write: Callable[[bytes], Awaitable[None]]) -> None:
        """Gives `write` the sound as it comes, at 24 kHz. A piece may end inside a sample."""
        service = SpeechService(TO_SPEECH, self._settings)
        if service.is_realtime:
            await self._synthesize_in_session(service, text, write)
            return
        fields = {name: service.values[name] for name in ("model", "voice")}
        body = jsontext.dumps(fields | {"input": text, "response_format": "pcm"}).encode()
        headers = service.headers | {"Content-Type": "application/json"}
        try:
            async with self._http.request(
                "POST", service.url, headers, body, PATIENCE_MS, repeatable=True
            ) as reply:
                if reply.status != 200:
                    raise await errors.from_response(service, reply)
                await _pass_on(service, reply, write)
        except NetError as error:
            raise errors.from_network(error)

    def hang_up(self) -> None:
        """Ends the session that the last sentences shared, if there is one."""
        if self._realtime:
            self._realtime.close()
            self._realtime = None

    async def _synthesize_in_session(
        self, service: SpeechService, text: str, write: Callable[[bytes], Awaitable[None]]
    ) -> None:
        from firmware.features.voice import realtime

        size = 0
        try:
            session = self._realtime = self._realtime or await realtime.connect(self._http, service)
            await session.ask(text)
            while piece := await session.read():
                size = _counted(service, size + len(piece))
                await write(piece)
        except NetError as error:
            raise errors.from_network(error)
        await _finish(service, size, write)


async def _pass_on(
    service: SpeechService, reply: Response, write: Callable[[bytes], Awaitable[None]]
) -> None:
    kind = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind not in _PCM_TYPES and not kind.startswith("audio/"):
        raise errors.not_a_speech_service(service)
    size = 0
    while piece := await reply.read():
        # Anything else, played as samples, is loud noise.
        if not size and (kind not in _PCM_TYPES or piece[:4].startswith(_CONTAINERS)):
            raise Failure("bad_format", f"{service.label} cannot send speech as plain PCM.")
        size = _counted(service, size + len(piece))
        await write(piece)
        reply.deadline.restart(PATIENCE_MS)
    await _finish(service, size, write)


def _counted(service: SpeechService, size: int) -> int:
    if size > MAX_SPEECH_BYTES:
        raise Failure("too_large", f"{service.label} sent over five minutes of speech.")
    return size


async def _finish(
    service: SpeechService, size: int, write: Callable[[bytes], Awaitable[None]]
) -> None:
    if not size:
        raise Failure("server", f"{service.label} sent no sound. Check its voice in Settings.")
    if size % 2:  # Or every sample of the next sentence would be split.
        await write(b"\0")


def _without_tags(text: str) -> str:
    """SenseVoice starts with the likes of <|en|><|NEUTRAL|>."""
    start = 0
    data = text.encode()
    while data.startswith(b"<|", start) and (end := data.find(b"|>", start)) > 0:
        start = end + 2
    return data[start:].decode().strip()
