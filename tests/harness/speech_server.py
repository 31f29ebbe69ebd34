"""A scripted speech service that refuses what OpenAI, FunASR or Kokoro would.

A request that breaks a rule, or a transcription that finds the script empty, gets a 400 and fails
the test when it ends.
"""

import collections
import email.parser
import email.policy
import io
import json
import struct
import wave
import zlib
from dataclasses import dataclass

import pytest

from tests.harness.loopback import LoopbackServer, chunk, read_head

API_KEY = "sk-speech-0123456789"
_MAGIC = {"wav": b"RIFF", "ogg": b"OggS", "flac": b"fLaC"}
_SAMPLES_A_CHARACTER = 40


@dataclass
class Refuse:
    status: int
    message: str


@dataclass
class Raw:
    """A reply with status 200 and this body."""

    content_type: str
    body: bytes


@dataclass
class Upload:
    fields: dict
    filename: str
    content_type: str
    data: bytes
    was_chunked: bool

    @property
    def pcm(self):
        with wave.open(io.BytesIO(self.data)) as file:
            assert file.getparams()[:3] == (1, 2, 16000)
            return file.readframes(len(self.data))


def sound_of(text):
    """What the server says for `text`: a level of its own, for a time that fits its length."""
    return struct.pack("<h", 4000 + zlib.crc32(text.encode()) % 20000) * (
        _SAMPLES_A_CHARACTER * len(text)
    )


class SpeechServer(LoopbackServer):
    def __init__(self, tls=False):
        self.uploads = []
        self.uploaded_bytes = 0  # Grows while an upload is under way.
        self.spoken = []  # Each speech request's `input`.
        self.rejections = []
        self.is_holding = False  # While set, a reply waits: speech after its first half.
        self._heard = collections.deque()
        self._speech_steps = collections.deque()
        super().__init__(tls)
        self.url = self.origin + "/v1"

    def configure(self, device, **more):
        common = {"base_url": self.url, "api_key": API_KEY}
        reply = device.request(
            "speech_config",
            stt=common | {"model": "whisper-1"} | more,
            tts=common | {"model": "kokoro", "voice": "af_heart"},
        )
        assert reply.get("ok"), reply

    def hear(self, *steps):
        """For each transcription to come: its text, a function of the upload, or a failure."""
        self._heard.extend(steps)

    def fail_speech(self, step):
        self._speech_steps.append(step)

    def release(self):
        with self.changing():
            self.is_holding = False

    def serve(self, connection):
        reader = connection.makefile("rb")
        with reader:
            while head := read_head(reader):
                method, path, headers = head
                body = self._read_body(reader, headers)
                try:
                    step = self._step(method, path, headers, body)
                except (AssertionError, KeyError, ValueError) as problem:
                    self.rejections.append(repr(problem))
                    step = Refuse(400, repr(problem))
                self._answer(connection, step)

    def _read_body(self, reader, headers):
        is_chunked = headers.get("transfer-encoding") == "chunked"
        assert is_chunked != ("content-length" in headers)
        if not is_chunked:
            return _exactly(reader, int(headers["content-length"]))
        body = bytearray()
        while size := int(reader.readline() or _exactly(reader, 1), 16):
            body += _exactly(reader, size)
            assert _exactly(reader, 2) == b"\r\n"
            with self.changing():
                self.uploaded_bytes += size
        assert _exactly(reader, 2) == b"\r\n"
        return bytes(body)

    def _step(self, method, path, headers, body):
        if method != "POST" or path not in ("/v1/audio/transcriptions", "/v1/audio/speech"):
            return Refuse(404, "Not Found")
        if headers.get("authorization") != "Bearer " + API_KEY:
            return Refuse(401, f"Incorrect API key provided: {headers.get('authorization')}")
        if path.endswith("speech"):
            return self._speak(headers, json.loads(body))
        upload = _parse_form(headers, body)
        with self.changing():
            self.uploads.append(upload)
        self.wait_for(lambda: not self.is_holding)
        assert self._heard, "no transcription is scripted"
        step = self._heard.popleft()
        step = step(upload) if callable(step) else step
        if isinstance(step, str):
            return Raw("application/json", json.dumps({"text": step}).encode())
        return step

    def _speak(self, headers, request):
        assert headers["content-type"] == "application/json"
        assert set(request) == {"model", "voice", "input", "response_format"}, request
        assert request["model"] and request["voice"] and request["response_format"] == "pcm"
        text = request["input"]
        assert len(text) <= 4096 and any(map(str.isalnum, text)), f"cannot say {text!r}"
        with self.changing():
            self.spoken.append(text)
        return self._speech_steps.popleft() if self._speech_steps else sound_of(text)

    def _answer(self, connection, step):
        if isinstance(step, bytes):
            head = b"HTTP/1.1 200 OK\r\nContent-Type: audio/pcm\r\nTransfer-Encoding: chunked"
            half = len(step) // 2 | 1  # Inside a sample.
            connection.sendall(head + b"\r\n\r\n" + chunk(step[:half]))
            self.wait_for(lambda: not self.is_holding)
            connection.sendall(chunk(step[half:]) + chunk(b""))
            return
        status = 200
        if isinstance(step, Refuse):
            body = json.dumps({"detail": step.message}).encode()
            status, step = step.status, Raw("application/json", body)
        head = f"HTTP/1.1 {status} -\r\nContent-Type: {step.content_type}\r\n"
        connection.sendall(f"{head}Content-Length: {len(step.body)}\r\n\r\n".encode() + step.body)


def _exactly(reader, size):
    data = reader.read(size)
    if len(data) < size:
        raise ConnectionResetError
    return data


def _parse_form(headers, body):
    head = f"Content-Type: {headers['content-type']}\r\n\r\n".encode()
    form = email.parser.BytesParser(policy=email.policy.HTTP).parsebytes(head + body)
    assert form.get_content_type() == "multipart/form-data" and not form.defects, form.defects
    parts = {p.get_param("name", header="content-disposition"): p for p in form.iter_parts()}
    file = parts.pop("file")
    fields = {name: part.get_payload(decode=True).decode() for name, part in parts.items()}
    language = "languages[]" if fields["model"] == "gpt-transcribe" else "language"
    assert set(fields) <= {"model", language, "response_format"}, fields
    assert fields["model"] and fields["response_format"] == "json" and all(fields.values())
    data, extension = file.get_payload(decode=True), file.get_filename().rpartition(".")[2]
    assert extension in ("flac", "m4a", "mp3", "mp4", "ogg", "wav", "webm"), extension
    assert data.startswith(_MAGIC.get(extension, b"")), f"not a {extension} file"
    assert file.get_content_maintype() == "audio"
    is_chunked = "transfer-encoding" in headers
    return Upload(fields, file.get_filename(), file.get_content_type(), data, is_chunked)


@pytest.fixture
def speech_server():
    with SpeechServer() as server:
        yield server
        server.release()
    assert not server.rejections, "the speech service refused: " + "; ".join(server.rejections)
