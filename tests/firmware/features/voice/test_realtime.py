"""Speech through OpenAI's Realtime API, and the settings that move to it."""

import base64
import json
import threading

import pytest
from openai.types.realtime import RealtimeClientEvent, RealtimeServerEvent
from pydantic import TypeAdapter
from websockets.sync.server import serve

from tests.harness.speech_server import API_KEY, sound_of

MODEL = "gpt-realtime-2.1-mini"
PLACE = {"response_id": "r", "item_id": "i", "output_index": 0, "content_index": 0}


class RealtimeServer:
    """Its events, and the device's, must be those of the SDK."""

    def __init__(self):
        self.sessions, self.ended, self.error = [], 0, None
        self.server = serve(self.talk, "127.0.0.1", 0, process_request=self.admit)
        self.url = f"http://127.0.0.1:{self.server.socket.getsockname()[1]}/v1"

    def admit(self, connection, request):
        if request.path != "/v1/realtime?model=" + MODEL:
            return connection.respond(404, "Not found")
        if request.headers["Authorization"] != "Bearer " + API_KEY:
            return connection.respond(401, "Incorrect API key")
        return None

    def talk(self, socket):
        def send(kind, **fields):
            event = {"type": kind, "event_id": "e", **fields}
            TypeAdapter(RealtimeServerEvent).validate_python(event)
            socket.send(json.dumps(event))

        self.sessions.append(spoken := [])
        send("session.created", session={"type": "realtime"})
        try:
            for message in socket:
                asked = TypeAdapter(RealtimeClientEvent).validate_json(message).response
                assert asked.conversation == "none" and asked.audio.output.voice == "marin"
                spoken.append(asked.input[0].content[0].text)
                if self.error:
                    send("error", error=self.error)
                    continue
                sound = sound_of(spoken[-1])
                for piece in (sound[:401], sound[401:]):
                    send(
                        "response.output_audio.delta",
                        delta=base64.b64encode(piece).decode(),
                        **PLACE,
                    )
                send("response.done", response={"status": "completed"})
        finally:
            self.ended += 1


@pytest.fixture
def realtime(device):
    service = RealtimeServer()
    tts = {"base_url": service.url, "model": MODEL, "voice": "marin", "api_key": API_KEY}
    assert device.request("speech_config", tts=tts)["ok"]
    with service.server:
        threading.Thread(target=service.server.serve_forever, daemon=True).start()
        yield service


def test_the_sentences_of_one_text_share_a_session(device, realtime):
    sentences = ["The tea is ready now, so come along.", "Bring the biscuits from the kitchen."]

    played_ms = device.tool("tts_speak", text=" ".join(sentences))["played_ms"]

    assert realtime.sessions == [sentences]
    assert played_ms == pytest.approx(len(b"".join(map(sound_of, sentences))) / 48, abs=2)
    device.wait_for(lambda: realtime.ended == 1)


def test_each_failure_names_its_cause(device, realtime):
    def failure():
        return device.call_tool("tts_speak", text="Hello")["err"]

    realtime.error = {"type": "invalid_request_error", "message": "This model has been deprecated."}
    assert f'has retired "{MODEL}"' in failure()
    realtime.error = {"type": "insufficient_quota", "message": "No credit for " + API_KEY}
    assert failure().startswith("rate:") and API_KEY not in failure()
    device.request("speech_config", tts={"api_key": "sk-wrong"})
    assert failure().startswith("auth:")


@pytest.mark.parametrize(
    ("address", "now"),
    [
        ("https://api.openai.com/v1", ["gpt-transcribe", MODEL, "coral"]),
        ("http://192.168.1.9:8880/v1", ["gpt-4o-mini-transcribe", "tts-1-hd", "nova"]),
    ],
)
def test_saved_settings_move_on_at_openai_only(micropython, address, now):
    def read(stored):
        from firmware.features.voice.service import TO_SPEECH, TO_TEXT

        speaking = TO_SPEECH.values(stored)
        return [TO_TEXT.values(stored)["model"], speaking["model"], speaking["voice"]]

    stored = {"stt_base_url": address, "stt_model": "gpt-4o-mini-transcribe"}
    stored |= {"tts_base_url": address, "tts_model": "tts-1-hd", "tts_voice": "nova"}
    assert micropython(read, stored) == now
