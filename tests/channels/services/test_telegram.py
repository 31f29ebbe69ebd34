import itertools

import pytest

from tests.channels.services.telegram_server import TOKEN, Telegram, refusal
from tests.drivers.test_vision import photos_in
from tests.harness.full_flash import fill_flash
from tests.harness.lan import channel
from tests.harness.model_server import call, fail, say

JPEG = b"\xff\xd8\xff" + bytes(range(256)) * 400
LATER = {"in_sec": 9000, "do": "remind", "prompt": "Tea"}


@pytest.fixture
def telegram(connect):
    return connect(Telegram)


def sizes(telegram, data=JPEG):
    return [
        telegram.file(data if side == 1280 else b"", width=side * 3 // 4, height=side)
        for side in (90, 1280, 2560)
    ]


def keyboard(telegram):
    telegram.wait_for(lambda: telegram.keyboards)
    return next(iter(telegram.keyboards.items()))


def test_it_is_set_up_in_settings(device, stack, screen):
    telegram = stack.enter_context(Telegram())
    values = telegram.values | {"token": "123456:mistyped"}
    device.request("channel_config", name="telegram", values=values)
    screen.open("Settings")
    for target in ("Channels", "Telegram"):
        screen.scroll_to(target)
        screen.tap(target)
    screen.wait_for_text("does not know that bot token")
    screen.tap("Saved. Type to replace it")
    screen.keys(TOKEN)
    screen.tap("Save")
    screen.wait_for_text("Write to @claw_bot")
    assert channel(device, "telegram")["state"] == "online" and not screen.shows(TOKEN)


def test_a_reply_says_that_the_fallback_gave_it(device, model, model_server, telegram, pair):
    spare = model_server()
    device.request("llm_models", op="add", base_url=spare.url, model="small", fallback=True)
    pair(telegram, "bo", "guest")
    model.always(fail("credit"))
    spare.always(say("Here."))
    telegram.write("ana", "Hello")
    telegram.wait_for_text("ana", "Here.\n\nAnswered by the fallback, small")
    telegram.write("bo", "Hello")
    telegram.wait_for_text("bo", "Here.\n\nAnswered by the fallback model.")


def test_only_the_owner_s_button_answers_and_only_once(model, telegram, pair):
    pair(telegram, "bo", "guest")
    model.script(call("camera_capture"), say("A house."))
    telegram.write("ana", "What do you see?")
    buttons = keyboard(telegram)
    for user in ("eve", "bo", "ana", "ana"):
        telegram.press(user, "Allow once", buttons)
    telegram.wait_for(lambda: telegram.files["ana"] and len(telegram.toasts) == 3)
    assert telegram.toasts == [
        "Only the owner can answer.",
        "Allowed once.",
        "That request no longer waits.",
    ]
    assert [data for _, data in telegram.files["ana"]] == photos_in(model.requests[-1])
    assert not telegram.keyboards

    model.script(call("camera_capture"), say("As you wish."))
    telegram.write("ana", "Again")
    telegram.press("ana", "Deny", keyboard(telegram))
    telegram.wait_for_text("ana", "As you wish.")
    assert model.requests[-1]["messages"][-1]["content"].startswith("denied")

    model.script(call("camera_capture"), say("I cannot look."))
    telegram.write("bo", "What do you see?")
    telegram.wait_for_text("bo", "I cannot look.")
    assert not photos_in(model.requests[-1]) and not telegram.files["bo"]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_the_model_sees_a_photo_for_one_turn(device, model, telegram, provider):
    device.configure_model(model.url, provider=provider)
    model.script(say("A cat."), say("You're welcome."))
    telegram.write("eve", photo=sizes(telegram))
    telegram.write("ana", photo=sizes(telegram), caption="What is this?")
    telegram.write("ana", "Thanks")
    telegram.wait_for_text("ana", "You're welcome.")
    assert [photos_in(request) for request in model.requests] == [[JPEG], []]
    assert b"What is this?\\n[A photo, saved as /sdcard/media/" in model.requests[1].raw
    assert len(telegram.downloads) == 1 and not telegram.files["ana"]


def test_what_cannot_be_read_is_explained(device, model, telegram):
    def answer(**content):
        count = len(telegram.sent["ana"])
        telegram.write("ana", **content)
        telegram.wait_for(lambda: len(telegram.sent["ana"]) > count)
        return telegram.sent["ana"][-1]

    telegram.add(edited_message={"text": "of a kind that was not asked for"})
    telegram.write("ana", new_chat_title="Not a message to answer")
    assert "cannot read that kind" in answer(sticker=telegram.file(b""))
    assert "not a JPEG" in answer(photo=sizes(telegram, b"<html>"))
    assert "over 2 MB" in answer(document=telegram.file(JPEG * 21, mime_type="image/jpeg"))
    assert "Settings" in answer(voice=telegram.file(b"OggS"))
    device.hardware.card.set_in(False)
    assert "There is no SD card" in answer(photo=sizes(telegram))
    assert not model.requests and len(telegram.downloads) == 2


def test_a_voice_message_is_transcribed(device, telegram, speech_server):
    speech_server.configure(device)
    for words in ("Buy milk", ""):
        speech_server.hear(words)
        telegram.write("ana", voice=telegram.file(b"OggS" + JPEG, mime_type="audio/ogg"))
    telegram.wait_for_text("ana", "no words")
    assert telegram.sent["ana"][0] == "Heard: Buy milk"
    assert speech_server.uploads[0].data == b"OggS" + JPEG


def test_a_rate_limit_is_waited_out(telegram):
    telegram.send_failures.append(refusal(429, "Too Many Requests", retry_after=0))
    telegram.write("ana", "Hello")
    telegram.wait_for_text("ana", "Heard: Hello")


def test_no_offset_outlasts_a_quiet_week(device, telegram):
    last = telegram.write("ana", "Hello")["update_id"]
    telegram.wait_for_text("ana", "Hello")
    telegram.wait_for(lambda: last + 1 in telegram.offsets)
    polls = len(telegram.offsets)
    device.power_off()
    device.power_on()
    telegram.wait_for(lambda: telegram.offsets[polls:] and telegram.offsets[-1] == 0)
    telegram.ids = itertools.count(5)
    telegram.write("ana", "A week later")
    telegram.wait_for_text("ana", "A week later")


def test_a_turn_and_its_answer_each_wait_out_a_gap_in_wifi(device, model, telegram):
    def set_wifi(is_up):
        device.hardware.wifi.in_range = is_up
        device.wait_for(lambda: (device.request("wifi_status")["state"] == "online") == is_up)

    model.script(say("Half of this").held(), call("schedule", action="add", **LATER), say("Whole"))
    telegram.write("ana", "Hello")
    model.wait_until_held()
    set_wifi(False)
    device.wait_for(lambda: "[info] model: waiting for Wi-Fi" in device.log)
    telegram.send_failures.append(refusal(429, "Too Many Requests", retry_after=2))
    set_wifi(True)
    telegram.wait_for(lambda: not telegram.send_failures)
    set_wifi(False)
    device.wait_for(lambda: "[info] Telegram: a message waits for Wi-Fi" in device.log)
    set_wifi(True)
    telegram.wait_for_text("ana", "Whole")
    set_wifi(False)
    device.tool("schedule", action="run", id=1)
    device.wait_for(lambda: device.tool("schedule", action="get", id=1).get("last_result"))
    set_wifi(True)
    telegram.wait_for_text("ana", "Reminder: Tea")
    assert [text.split("\n")[0] for text in telegram.sent["ana"]] == ["Whole", "Reminder: Tea"]


def test_the_sender_is_told_of_a_full_flash(device, telegram, micropython):
    fill_flash(device, micropython)
    telegram.write("ana", "word " * 3000)
    telegram.wait_for_text("ana", "storage is full")
    assert channel(device, "telegram")["state"] == "online"
