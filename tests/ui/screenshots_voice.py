"""Voice, AI Tests, and the pages of Settings that go with them: `make screenshots`."""

import pytest

from tests.harness.model_server import call, say
from tests.harness.talking import WORDS, Talking
from tests.harness.voices import silence, speech

ANSWER = "About **seven minutes** for a jammy yolk. Then cool it in cold water, so that it peels."


@pytest.fixture
def talking(chat, speech_server):
    speech_server.configure(chat.device)
    return Talking(chat.device)


def test_voice(talking, model, speech_server, shots):
    chat = talking
    chat.audio.speed = 1
    speech_server.hear("How long do I boil an egg?")
    speech_server.is_holding = True
    model.script(say(ANSWER))
    chat.hold(WORDS * 60)
    chat.wait_for_text("0:02")
    shots.take(chat, "voice-listening")
    chat.touch("up")
    chat.wait_for_text("Transcribing")
    shots.take(chat, "voice-transcribing")
    speech_server.release()
    speech_server.wait_for(lambda: speech_server.spoken)
    chat.wait_for_silence()

    chat.device.request("settings", set={"speak_replies": "always"})
    speech_server.is_holding = True
    model.script(say("Ten minutes sets it all the way through."))
    chat.device.ask("And hard-boiled?")
    chat.wait_for_text("all the way")
    chat.device.wait_for(lambda: chat.image(scale=4).getpixel((9, 9))[1] < 100)  # The indicator.
    shots.take(chat, "voice-speaking")
    chat.tap("new")
    model.script(call("mic_listen", seconds=10))
    chat.device.submit("Listen, and tell me what the announcement says")
    chat.wait_for_text("Listen for 10 s")
    shots.take(chat, "voice-approval")
    shots.publish("voice", "voice-listening", "voice-speaking", "voice-approval")


def test_ai_tests(chat, model, shots):
    model.script(call("get_status"), call("notes", action="list"), say("All is well."))
    chat.device.ask("How is this device doing?")
    chat.open("AI Tests")
    model.script(say("pong"), say("pong pong pong").held(), call("get_status"))
    chat.tap("Run all")
    model.wait_until_held()
    shots.take(chat, "ai-tests-running")
    model.release()
    chat.wait_for_text("Pass")
    shots.take(chat, "ai-tests-done")
    shots.publish("ai-tests", "ai-tests-running", "ai-tests-done")


def test_settings(talking, model, shots):
    screen = talking
    model.models = ["gemma3:4b", "llama3.2:3b", "qwen3:4b", "qwen3:8b", "smollm2:1.7b"]
    screen.device.configure_model(model.url, "qwen3:4b")

    def picture(name, *path):
        screen.open("Settings")
        for title in path:
            if title != "pencil":  # An icon, at the top.
                screen.scroll_to(title)
            screen.tap(title)
        screen.wait_until_gone("Asking")
        shots.take(screen, name)

    form = ("AI services", "Model", "pencil")
    picture("settings-top")
    screen.scroll_to("About")
    shots.take(screen, "settings-end")
    picture("ai-services", "AI services")
    picture("model-form", *form)
    picture("model-list", *form, "Choose from the service's list")
    picture("speech-services", "AI services", "Text to speech")
    picture("speech-form", "AI services", "Text to speech", "Kokoro")
    picture("display", "Display")
    picture("sound", "Sound")
    shots.publish("settings", "settings-top", "display", "sound")
    shots.publish("ai-services", "ai-services", "model-list", "speech-form")


def test_hands_free(talking, speech_server, shots):
    screen = talking
    screen.audio.speed = 1
    screen.device.request("settings", set={"wake_word": True})
    screen.open("Settings")
    screen.scroll_to("Sound")
    screen.tap("Sound")
    shots.take(screen, "wake-word-setting")
    screen.home()
    shots.take(screen, "wake-word-waiting")
    screen.audio.say(silence(1) + speech("Hey Jarvis"))
    screen.wait_for_text("Listening")
    shots.take(screen, "wake-word-listening")
    shots.publish("hands-free", "wake-word-setting", "wake-word-waiting", "wake-word-listening")
