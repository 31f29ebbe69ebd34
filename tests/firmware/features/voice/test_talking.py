"""Hold to talk, and spoken replies, in Chat."""

import re

import pytest

from tests.harness.model_server import call, say
from tests.harness.speech_server import Raw, Refuse, sound_of
from tests.harness.talking import WORDS
from tests.harness.voices import noise


def speak_always(chat):
    chat.device.request("settings", set={"speak_replies": "always"})


def test_a_question_goes_up_while_it_is_said_and_its_answer_is_spoken_as_it_comes(
    chat, model, speech_server
):
    speech_server.hear("What is the capital of France?")
    model.script(say("It is **Paris**. It lies on the Seine.", piece_chars=10).held(after=2))
    chat.hold()
    speech_server.wait_for(lambda: speech_server.uploaded_bytes > len(WORDS) + 1000)
    assert chat.shows("Let go to send") and chat.findings() == []
    assert chat.audio.activity == "recording"
    red, green, _ = chat.image(scale=4).getpixel((9, 9))[:3]
    assert green > red + 100, "the privacy indicator is not lit"
    chat.touch("up")

    first, second = sound_of("It is Paris."), sound_of("It lies on the Seine.")
    chat.device.wait_for(lambda: chat.audio.played == first)
    assert chat.device.request("chat_state")["state"] == "busy"
    assert chat.shows("Speaking") and chat.findings() == []
    model.release()
    chat.wait_for_silence()
    assert (chat.audio.played, chat.audio.rate) == (first + second, 24000)
    assert speech_server.uploads[0].pcm.rstrip(b"\0") == WORDS
    assert "What is the capital of France?" in model.requests[0]["messages"][1]["content"]
    assert chat.device.request("audit")["entries"][0]["summary"].endswith("on for Chat")

    model.script(say("Typed questions get silent answers."))
    chat.device.ask("And Spain?")
    assert not chat.shows("Speaking") and len(speech_server.spoken) == 2


def test_speech_plays_before_it_has_all_arrived_and_stops_at_a_touch(chat, model, speech_server):
    speak_always(chat)
    speech_server.is_holding = True
    for stop in (lambda: chat.tap("stop"), chat.home):
        model.script(say("One sentence. Another."))
        chat.audio.played.clear()
        chat.device.ask("Go")
        chat.device.wait_for(lambda: chat.audio.played)
        stop()
        chat.wait_for_silence()
        assert len(chat.audio.played) < len(sound_of("One sentence."))
    assert speech_server.spoken == ["One sentence."] * 2


def test_a_reply_that_starts_again_is_spoken_once_more(chat, model, speech_server):
    speak_always(chat)
    model.script(say("Half a sentence that is lost.").dropped(), say("The second try."))
    chat.device.ask("Go")
    chat.wait_for_silence()
    assert speech_server.spoken == ["The second try."]


def test_a_button_held_for_a_minute_sends_that_minute(chat, model, speech_server):
    speech_server.hear("A long story")
    model.script(say("Indeed."))
    chat.hold()
    speech_server.wait_for(lambda: speech_server.uploaded_bytes)
    chat.audio.speed = 100
    model.wait_for_requests(1)
    assert len(speech_server.uploads[0].pcm) == 60 * len(WORDS)


def test_talking_interrupts_a_reply(chat, model, speech_server):
    speak_always(chat)
    speech_server.is_holding = True
    model.script(say("A long story."))
    chat.device.ask("Go")
    chat.device.wait_for(lambda: chat.audio.played)
    chat.device.request("settings", set={"speak_replies": "never"})
    speech_server.hear("Enough")
    model.script(say("Fine."))
    chat.talk(speech_server)
    chat.wait_for_text("Transcribing")
    speech_server.release()
    chat.wait_for_text("Fine.")
    assert speech_server.spoken == ["A long story."]


def test_a_slip_a_slide_and_silence_send_nothing(chat, model, speech_server):
    chat.audio.speed = 1
    chat.tap("microphone")
    chat.wait_for_text("Hold the button while you speak.")
    assert speech_server.connections == 0

    chat.audio.speed = 3
    chat.hold(noise(3, dbfs=-61))
    chat.device.wait_for(lambda: not chat.audio.unheard_bytes)
    chat.touch("up")
    chat.wait_for_text("No words were heard")
    assert speech_server.connections == 0

    before = speech_server.uploaded_bytes
    chat.hold()
    speech_server.wait_for(lambda: speech_server.uploaded_bytes > before)
    chat.touch("move", 540, 800)
    chat.wait_for_text("Let go to cancel")
    chat.touch("up")
    speech_server.wait_for_hangup()
    assert chat.audio.activity == "idle" and not chat.shows("Transcribing")
    assert not speech_server.uploads and not model.requests


def test_words_wait_their_turn_or_join_a_draft(chat, model, speech_server):
    model.script(say("Working on it").held())
    chat.device.submit("Go")
    speech_server.hear("And then", "buy milk")
    chat.talk(speech_server)
    chat.tap("Edit")
    chat.wait_until_gone("Waiting its turn")
    chat.talk(speech_server)
    chat.wait_for_text("And then buy milk")
    assert len(model.requests) == 1


def test_a_failed_transcription_says_why(chat, speech_server):
    speech_server.hear(Refuse(503, "The model is loading"))
    chat.talk(speech_server)
    chat.wait_for_text("It said: The model is loading")
    speech_server.close()
    chat.hold()
    chat.wait_for_text("Could not connect")
    assert chat.audio.activity == "idle"


def test_a_reply_that_cannot_be_spoken_is_still_shown(chat, model, speech_server):
    speak_always(chat)
    for step, words in (
        (Refuse(400, "No such voice"), "No such voice"),
        (Raw("audio/mpeg", b"\xff\xfb" * 500), "cannot send speech as plain PCM"),
        (Raw("application/octet-stream", b"RIFF" * 500), "cannot send speech as plain PCM"),
        (Raw("text/html", b"Sign in"), "did not answer like a speech service"),
        (Raw("audio/pcm", b""), "sent no sound"),
    ):
        speech_server.fail_speech(step)
        model.script(say("First. Second."))
        chat.device.ask("Go")
        chat.wait_for_text(words)
        chat.tap("close")
    assert chat.shows("First. Second.") and not chat.audio.played
    assert speech_server.spoken == ["First."] * 5


def test_the_agent_listens_and_speaks_only_when_allowed(chat, model, speech_server):
    device = chat.device
    speak_always(chat)
    speech_server.hear("Seven")
    model.script(
        call("mic_listen", seconds=1),
        call("tts_speak", text="Say a number"),
        call("mic_listen", seconds=1).saying("I am listening."),
        say("You said seven."),
    )
    device.subscribe()
    request = device.submit("Play a game")
    chat.audio.say(WORDS)
    for summary, allow in (("Listen for 1 s", False), ("“Say a number”", True), ("Listen", True)):
        approval = device.next_event("approval_requested")["approval"]
        assert summary in approval["summary"] and not speech_server.uploads
        device.request("approval", id=approval["id"], allow=allow)
    device.finish(request)
    chat.wait_for_silence()

    results = [m["content"] for m in model.requests[-1]["messages"] if m["role"] == "tool"]
    assert "denied" in results[0] and "played_ms" in results[1] and "Seven" in results[2]
    assert speech_server.spoken == ["Say a number", "I am listening.", "You said seven."]
    (upload,) = speech_server.uploads
    assert upload.pcm == WORDS and not upload.was_chunked


def test_one_user_holds_the_audio_path_and_the_indicator_ends_it(chat, speech_server):
    device = chat.device
    chat.audio.speed = 1
    chat.hold()
    chat.wait_for_text("Let go to send")
    for tool, arguments in (("mic_listen", {}), ("tts_speak", {"text": "Hello"})):
        error = device.call_tool(tool, **arguments)["err"]
        assert error.startswith("busy") and "in use by Chat" in error
    chat.touch("move", 540, 800)
    chat.touch("up")

    device.link.send({"type": "tool_call", "id": 99, "name": "mic_listen", "args": {"seconds": 15}})
    device.wait_for(lambda: chat.audio.activity == "recording")
    chat.tap("microphone", index=0)
    chat.wait_for_text("in use by a tool call")
    chat.tap_at(60, 36)
    result = device.link.expect(lambda message: message.get("id") == 99, 60)
    assert result["err"].startswith("cancelled") and not speech_server.uploads


@pytest.mark.parametrize("is_configured", [False, True])
def test_the_tools_refuse_what_they_cannot_do(device, speech_server, is_configured):
    if not is_configured:
        assert device.call_tool("mic_listen")["err"].startswith("not_configured")
        assert device.call_tool("tts_speak", text="Hi")["err"].startswith("not_configured")
        return
    speech_server.configure(device)
    for seconds in (0, 16):
        assert device.call_tool("mic_listen", seconds=seconds)["err"].startswith("bad_arguments")
    for text in (" ", "x" * 301, "***"):
        assert device.call_tool("tts_speak", text=text)["err"].startswith("bad_arguments")
    assert speech_server.connections == 0


def test_a_service_outside_hears_nothing_that_can_still_be_cancelled(chat, model, speech_server):
    chat.device.hardware.dns.names.add("speech.example")
    url = speech_server.url.replace("127.0.0.1", "speech.example")
    speech_server.configure(chat.device, base_url=url)

    def speak():
        chat.hold()
        chat.device.wait_for(
            lambda: any(re.fullmatch(r"0:(0[2-9]|[1-5].)", t) for t in chat.texts())
        )
        assert speech_server.connections == 0

    speak()
    chat.touch("move", 540, 800)
    chat.wait_for_text("Let go to cancel")
    chat.touch("up")
    chat.wait_until_gone("Let go")

    speech_server.hear("Hello")
    model.script(say("Hi there."))
    chat.device.request("settings", set={"speak_replies": "never"})
    speak()
    chat.touch("up")
    chat.wait_for_text("Hi there.")
    assert [upload.pcm.rstrip(b"\0") for upload in speech_server.uploads] == [WORDS]
