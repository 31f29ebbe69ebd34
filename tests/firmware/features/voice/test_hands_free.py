"""From the sound of the wake word to the spoken answer, with no touch."""

import pytest

from tests.boards.test_sleep import fall_asleep
from tests.harness.locking import PIN, plant_pin, type_pin
from tests.harness.model_server import call, say
from tests.harness.speech_server import sound_of
from tests.harness.talking import Talking
from tests.harness.voices import in_noise, noise, silence, speech

# Quiet, or whether an echo falls on the wake word would be a matter of timing.
LISTENING = {"wake_word": True, "volume": 3}


def woken(words=""):
    """The model may miss the other voices just after other speech, which depends on timing."""
    wake_word = speech("Hey Jarvis", "rms")
    return silence(1) + wake_word + silence(0.3) + (speech(words) if words else b"")


def turn_on(kitchen):
    kitchen.open("Settings")
    kitchen.scroll_to("Sound")
    kitchen.tap("Sound")
    row = kitchen.find("Wake on “Hey Jarvis”")
    kitchen.tap_at(640, row["y"] + row["h"])
    kitchen.wait_for_text("Wake word")
    kitchen.home()


def remind(device, words):
    device.tool("schedule", action="add", kind="once", in_sec=1, do="remind", prompt=words)


@pytest.fixture
def kitchen(chat):
    """The home screen of a device that waits for its wake word."""
    chat.keep_real_time()
    chat.device.request("settings", set=LISTENING)
    chat.wait_for_text("Wake word")
    chat.home()
    return chat


def test_it_is_off_until_turned_on_and_a_tap_on_the_pill_turns_it_off(chat, speech_server):
    assert not chat.audio.is_listening
    assert not chat.device.call_tool("settings", action="set", key="wake_word", value=True)["ok"]
    turn_on(chat)
    assert "wake word" in chat.device.request("audit")["entries"][0]["summary"]
    chat.device.power_cycle()
    chat.wait_for_text("Wake word")
    chat.say_all(in_noise(speech("Have you seen the jars, Travis?"), -50))
    assert speech_server.connections == 0
    chat.tap("Wake word")
    chat.wait_until_gone("Wake word")
    assert chat.audio.activity == "idle"


def test_a_question_from_sleep_and_its_follow_up(kitchen, model, speech_server):
    device, question = kitchen.device, speech("How long do I boil an egg?")
    speech_server.hear("How long do I boil an egg?", "And a duck's?", "Thanks!")
    model.script(say("Seven minutes.").held(), say("Nine.").held())

    def answer(count):
        model.wait_for(lambda: len(model.requests) == count)
        kitchen.slow_down()
        model.release()
        kitchen.wait_for_text("Anything else?")

    fall_asleep(device)
    kitchen.audio.say(speech("This is private.") + woken() + question)
    answer(1)
    assert kitchen.shows("Mic on") and kitchen.findings() == []
    sent = speech_server.uploads[0].pcm
    assert question in sent and len(sent) < len(question + silence(2))
    assert "said this aloud" in str(model.requests[0]["messages"])
    kitchen.audio.say(speech("And a duck's?"))
    kitchen.speed_up()
    answer(2)
    assert speech_server.spoken == ["Seven minutes.", "Nine."]
    kitchen.audio.say(speech("Thank you"))
    kitchen.speed_up()
    kitchen.wait_for_text("Wake word")
    assert len(model.requests) == 2 and kitchen.app == "launcher"


def test_a_wake_with_only_noise_after_it_sends_nothing(kitchen, speech_server):
    kitchen.say_all(in_noise(speech("Hey Jarvis"), -45) + noise(9, -45))
    uses = [each["summary"] for each in kitchen.device.request("audit")["entries"]]
    assert any("microphone on" in each and "wake word" not in each for each in uses)
    kitchen.wait_for_text("Wake word")
    assert speech_server.connections == 0


def test_it_stops_talking_when_told(kitchen, model, speech_server):
    story = "Once upon a time " * 20 + "it ended."
    kitchen.device.request("settings", set={"volume": 100})
    speech_server.fail_speech(noise(90, -35))
    speech_server.hear("Tell me a story", "Stop.")
    model.script(say(story + " And more."))
    kitchen.audio.say(woken("Tell me a story"))
    kitchen.device.wait_for(lambda: kitchen.audio.played)
    kitchen.audio.say(woken("Stop"))
    speech_server.wait_for(lambda: len(speech_server.uploads) == 2)
    kitchen.wait_for_text("Wake word")
    assert speech_server.spoken == [story] and len(model.requests) == 1
    assert kitchen.audio.activity == "recording"


def test_the_home_bars_button_needs_no_wake_word(chat, model, speech_server):
    speech_server.hear("Hello")
    model.script(say("Hello to you.").held())
    chat.open("Files")
    assert chat.findings() == []
    chat.audio.say(speech("Hello there"))
    chat.tap("microphone")
    model.wait_for(lambda: model.requests)
    chat.slow_down()
    model.release()
    chat.wait_for_text("Anything else?")
    chat.speed_up()
    assert chat.audio.played == sound_of("Hello to you.") and chat.app == "files"
    chat.device.wait_for(lambda: chat.audio.activity == "idle")
    assert len(speech_server.uploads) == 1


def test_an_approval_is_spoken_and_takes_a_tap(kitchen, model, speech_server):
    speech_server.hear("Listen to the room", "Yes, I approve")
    model.script(call("mic_listen"))
    kitchen.audio.say(woken("Listen to the room"))
    speech_server.wait_for(lambda: "Please answer on the screen." in speech_server.spoken)
    assert speech_server.spoken[0].startswith("I need your approval: Listen for 5 s")
    kitchen.audio.say(woken("Yes, I approve"))
    speech_server.wait_for(lambda: "It takes a tap on the screen." in speech_server.spoken)
    assert kitchen.device.request("chat_state")["state"] == "waiting_user"


def test_errors_and_alerts_are_spoken(kitchen, speech_server):
    kitchen.device.tool("notify", text="The freezer is warm.")
    speech_server.wait_for(lambda: speech_server.spoken == ["Alert.", "The freezer is warm."])
    kitchen.device.configure_model(speech_server.url)  # It has no such route.
    speech_server.hear("Hello")
    kitchen.audio.say(woken("Hello there"))
    shown = kitchen.device.wait_for_state(done_kind="error")["last_reply"]
    speech_server.wait_for(lambda: speech_server.spoken[2:])
    assert speech_server.spoken[2][:10] in shown


def test_a_jobs_reply_is_spoken_without_what_it_keeps(kitchen, model, speech_server):
    model.script(say("It will rain. <keep>Told of rain</keep>"))
    job = {"interval_sec": 9000, "name": "Weather", "prompt": "Say the weather"}
    id = kitchen.device.tool("schedule", action="add", **job)["id"]
    kitchen.device.tool("schedule", action="run", id=id)
    speech_server.wait_for(lambda: speech_server.spoken == ["Weather.", "It will rain."])


@pytest.mark.parametrize("order, jobs_left", [("Stop.", 0), ("Snooze", 1)])
def test_a_reminder_is_read_out_and_answered(kitchen, model, speech_server, order, jobs_left):
    remind(kitchen.device, "Drain the pasta")
    speech_server.wait_for(lambda: speech_server.spoken == ["Reminder: Drain the pasta"])
    speech_server.hear(order)
    kitchen.audio.say(woken(order))
    kitchen.wait_until_gone("Dismiss")
    jobs = kitchen.device.tool("schedule", action="list")["jobs"]
    assert sum(bool(job.get("next_run")) for job in jobs) == jobs_left and not model.requests


def test_a_locked_device_tells_nothing_and_can_still_be_silenced(
    boot, micropython, model, speech_server
):
    device = boot(on=False)
    plant_pin(device, micropython)
    device.power_on()
    kitchen = Talking(device)
    kitchen.keep_real_time()
    device.request("unlock", pin=PIN)
    type_pin(kitchen)
    kitchen.wait_until_gone("Enter the PIN")
    kitchen.wait_until_gone("Unlocked")
    device.configure_model(model.url)
    speech_server.configure(device)
    device.request("settings", set=LISTENING)
    fall_asleep(device)
    kitchen.audio.say(woken("What is in my notes?"))
    speech_server.wait_for(lambda: "Enter the PIN first." in speech_server.spoken)
    device.request("unlock", pin=PIN)
    assert not speech_server.uploads

    remind(device, "See the doctor")
    speech_server.wait_for(lambda: "Unlock the screen to read it." in speech_server.spoken)
    speech_server.hear("What is in my notes?", "Stop")
    kitchen.audio.say(woken("What is in my notes?"))
    speech_server.wait_for(lambda: speech_server.spoken.count("Enter the PIN first.") == 2)
    kitchen.audio.say(woken("Stop"))
    kitchen.wait_until_gone("Dismiss")
    assert not model.requests and "doctor" not in str(speech_server.spoken)
