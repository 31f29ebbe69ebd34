"""AI services, Display and Sound, by touch."""

from tests.harness.model_server import say
from tests.harness.speech_server import API_KEY, sound_of
from tests.harness.talking import WORDS, Talking


def enter(screen, *titles):
    for title in titles:
        screen.scroll_to(title)
        screen.tap(title)
        assert screen.findings() == [], title


def retype_address(screen, address):
    """It is the form's first field, so the computer's keyboard types there."""
    screen.keys("", *["Backspace"] * len(screen.find("https://…")["text"]))
    screen.keys(address)
    screen.wait_for_text(address)


def stored(screen, key):
    return screen.device.request("settings")["values"][key]


def test_the_top_page_is_grouped(screen):
    screen.open("Settings")
    headings = ["Connections", "Agent", "Device", "System"]
    assert [text for text in screen.texts(all=True) if text in headings] == headings
    assert screen.findings() == []
    screen.scroll_to("About")
    assert screen.findings() == []


def test_a_model_is_chosen_from_the_live_list(chat, model):
    model.models = [f"family-{number}" for number in range(60)]
    model.api_key = "sk-another"
    chat.open("Settings")
    enter(chat, "AI services", "Model", "test-model", "Choose from the service's list")
    chat.wait_for_text("did not accept the API key")
    assert chat.findings() == []
    model.api_key = None
    chat.tap("Try again")
    chat.wait_for_text("family-0")
    assert "40 more. Search to find them." in chat.texts(all=True) and chat.findings() == []
    chat.keys("FAM 57")
    chat.tap("family-57")
    chat.tap("Save")
    chat.wait_for_text("Add a model")
    model.script(say("Hello."))
    assert chat.device.ask("Hi")["done_kind"] == "done"
    assert model.requests[0]["model"] == "family-57"


def test_speech_is_set_up_from_chat_and_its_key_is_typed_once(screen, model, speech_server):
    chat = Talking(screen.device)
    chat.device.configure_model(model.url)
    chat.wait_for_app("chat")
    chat.tap("microphone")
    chat.tap("Talking needs a speech service. Tap here to set one.")
    enter(chat, "OpenAI")
    chat.tap("Save")
    chat.wait_for_text("OpenAI needs an API key.")
    chat.tap("back")
    enter(chat, "FunASR")
    retype_address(chat, speech_server.url)
    chat.tap("If the service needs one")
    chat.keys(API_KEY, "Enter")
    chat.wait_for_text("How can I help?")

    chat.open("Settings")
    enter(chat, "AI services", "Text to speech", "Kokoro")
    retype_address(chat, speech_server.url)
    chat.tap("Save")
    chat.wait_for_text("kokoro at 127.0.0.1")
    chat.open("Chat")
    speech_server.hear("Hello")
    model.script(say("Hi."))
    chat.talk(speech_server)
    chat.device.wait_for(lambda: chat.audio.played)
    assert speech_server.uploads[0].fields["model"] == "sensevoice"

    chat.open("Settings")
    enter(chat, "AI services", "Speech to text", "In use")
    retype_address(chat, "http://127.0.0.1:9/v1")
    chat.tap("Save")
    chat.wait_for_text("AI Tests")
    assert not chat.device.request("speech_config")["stt"]["has_key"]
    enter(chat, "Speech to text", "Off")
    assert chat.device.request("speech_config")["stt"]["base_url"] == ""


def test_the_memory_switch(screen):
    screen.open("Settings")
    enter(screen, "AI services")
    for wanted in (False, True):
        screen.tap_at(615, screen.find("Learn from chats")["y"] + 60)
        assert stored(screen, "consolidate_memory") is wanted


def test_display(screen):
    screen.open("Settings")
    enter(screen, "Display", "On USB power", "After 5 minutes")
    slider = next(widget for widget in screen.tree()["widgets"] if widget["type"] == "slider")
    screen.drag((500, slider["y"]), (715, slider["y"]))
    screen.wait_for_text("100%")
    assert (stored(screen, "brightness"), stored(screen, "sleep_on_usb_s")) == (100, 300)


def test_sound(chat, speech_server):
    audio = chat.audio
    audio.speed = 10
    chat.open("Settings")
    enter(chat, "Sound", "Always", "Speech")
    chat.wait_for_text("It said")
    assert audio.played == sound_of("This is how I sound.")
    assert stored(chat, "speak_replies") == "always"

    chat.tap("Microphone")
    chat.wait_for_text("heard nothing")
    audio.played.clear()
    audio.say(WORDS)
    chat.tap("Microphone")
    chat.wait_for_text("The microphone works")
    assert audio.played.rstrip(b"\0") == WORDS and not speech_server.uploads
    chat.tap("Speaker")
    chat.wait_for_text("Three rising notes")
    assert chat.findings() == []

    audio.played.clear()
    slider = next(widget for widget in chat.tree()["widgets"] if widget["type"] == "slider")
    chat.drag((600, slider["y"]), (360, slider["y"]))
    chat.device.wait_for(lambda: any(audio.played))
    assert 45 <= stored(chat, "volume") <= 55
