"""The two calls, on MicroPython, against the strict server."""

import pytest

from tests.harness.speech_server import API_KEY, Raw, Refuse, SpeechServer

OGG = b"OggS" + bytes(range(256)) * 40


async def _transcribe(settings_, format, size, ca_pem):
    import socket

    from firmware.features.voice import declared
    from firmware.features.voice.client import Speech
    from system.errors import Failure
    from system.events import Events
    from system.net import HttpClient, Resolver
    from system.settings import FILE, Settings

    class Clock:
        is_set = True

    pieces = [b"OggS"] + [bytes(range(256))] * 40 + [b""]

    async def read():
        return pieces.pop(0)

    if ca_pem:
        with open("/flash/ca.pem", "w") as file:
            file.write(ca_pem)
    settings = Settings(Events(), declared.__dict__.values())
    FILE.secrets = []  # Sealing takes our C, and this runs on stock MicroPython too.
    settings.update(settings_)
    speech = Speech(HttpClient(Resolver(socket.getaddrinfo), Clock(), lambda: True), settings)
    try:
        return await speech.transcribe(read, format, size)
    except Failure as error:
        return f"{error.code}: {error}"


@pytest.fixture
def transcribe(micropython):
    def run(server, format="ogg", size=None, **changes):
        values = {"base_url": server.url, "model": "whisper-1", "api_key": API_KEY} | changes
        settings = {"stt_" + key: value for key, value in values.items()}
        return micropython(_transcribe, settings, format, size, server.ca_pem)

    return run


@pytest.mark.parametrize("size", [None, len(OGG)])
def test_a_file_goes_out_whole_over_tls(transcribe, size):
    with SpeechServer(tls=True) as server:
        server.hear(" <|zh|><|NEUTRAL|>买牛奶 ")
        assert transcribe(server, size=size, language="zh") == "买牛奶"
    (upload,) = server.uploads
    assert (upload.data, upload.content_type) == (OGG, "audio/ogg")
    assert upload.was_chunked == (size is None)
    assert upload.fields == {"model": "whisper-1", "language": "zh", "response_format": "json"}


@pytest.mark.parametrize("path", ["", "/v1/", "/v1/audio/transcriptions"])
def test_the_address_may_be_typed_in_several_ways(transcribe, speech_server, path):
    speech_server.hear("Yes")
    assert transcribe(speech_server, base_url=speech_server.origin + path) == "Yes"


@pytest.mark.parametrize(
    ("step", "code", "words"),
    [
        (Refuse(400, "Unknown model: whisper-1"), "refused", "It said: Unknown model"),
        (Refuse(400, f"Bad header {API_KEY}"), "refused", "Bad header [hidden]"),
        (Refuse(404, "Not Found"), "server", "did not answer like a speech service"),
        (Refuse(429, "Slow down"), "rate", "Try again later"),
        (Refuse(503, "Loading"), "server", "HTTP 503"),
        (Raw("text/html", b"<html>Sign in"), "server", "did not answer like a speech service"),
        (Raw("application/json", b'{"text": 3}'), "server", "did not answer like"),
    ],
)
def test_a_failure_names_its_cause(transcribe, speech_server, step, code, words):
    speech_server.hear(step)
    answer = transcribe(speech_server)
    assert answer.startswith(code) and words in answer


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"base_url": ""}, "not_configured: Speech to text is not set up"),
        ({"api_key": "sk-wrong-key"}, "did not accept the API key. Enter one in Settings."),
        ({"format": "exe"}, "bad_format: Sound must be one of flac"),
        ({"size": 26 << 20}, "too_large: A recording holds at most 25 MB."),
        ({"size": len(OGG) + 1}, "changed size"),
        ({"size": len(OGG) - 1}, "changed size"),
    ],
)
def test_what_cannot_be_sent_is_refused(transcribe, speech_server, changes, words):
    assert words in transcribe(speech_server, **changes)
    assert not speech_server.uploads


def test_serial_sets_the_services_and_keeps_their_keys(device, speech_server):
    speech_server.configure(device)
    reply = device.request("speech_config", tts={"voice": "bf_emma"})
    assert reply["tts"] == {
        "base_url": speech_server.url,
        "model": "kokoro",
        "voice": "bf_emma",
        "has_key": True,
    }
    assert API_KEY not in str(reply) + str(device.request("settings"))
    moved = {"base_url": "http://127.0.0.1:9/v1"}
    assert "name of a model" in device.request("speech_config", stt=moved)["detail"]
    assert not device.request("speech_config", stt=moved | {"model": "m"})["stt"]["has_key"]
    for wrong in ({"stt": "x"}, {"stt": {"voice": "x"}}, {"tts": {"base_url": "ftp://x"}}):
        assert device.request("speech_config", **wrong)["type"] == "error"
    assert device.request("speech_config", tts={"base_url": ""})["tts"]["model"] == ""


def test_gpt_transcribe_takes_its_language_as_a_list(transcribe, speech_server):
    speech_server.hear("Hallo")
    assert transcribe(speech_server, model="gpt-transcribe", language="de") == "Hallo"
    assert speech_server.uploads[0].fields["languages[]"] == "de"
