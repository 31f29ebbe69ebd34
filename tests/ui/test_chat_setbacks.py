"""Chat when a turn fails, is cut short, or has to wait: nothing that was typed is lost."""

import json

import pytest

from tabclaw.paths import TREE
from tests.harness.device import TIMEOUT_S, wait_for
from tests.harness.full_flash import fill_flash
from tests.harness.model_server import call, fail, say, stall

DELETE = call("notes", action="delete", name="plans")
KEY = "sk-proj-Zx81kQp0Lm4Tn7Vb2"


def draft(screen):
    return screen.find("Message").get("text", "")


def stored(device, name):
    return device.request("fs_read", path="/flash/chats/" + name).get("text")


def hold_a_turn(chat, model):
    model.script(say("Slow reply").held())
    chat.device.submit("First")
    model.wait_until_held()


def test_an_error_leads_to_its_settings_and_is_retried_without_a_second_message(chat, model):
    model.script(fail("auth"), say("Hello to you"))
    chat.wait_for_text(chat.device.ask("Hello")["last_reply"])
    chat.device.power_cycle()
    chat.tap("Model settings")
    chat.wait_for_text("Which model should answer?")
    chat.swipe_back()
    assert chat.findings() == []
    chat.tap("Retry")
    chat.wait_for_text("Hello to you")
    assert model.requests[1]["messages"] == model.requests[0]["messages"]
    assert chat.texts().count("Hello") == 2 and not chat.shows("Retry")  # The title is the other.


def test_with_no_network_the_error_leads_to_wifi(chat):
    chat.device.hardware.wifi.in_range = False
    chat.device.wait_for(lambda: chat.device.request("heartbeat")["wifi"] != "online")
    chat.device.ask("Hello")
    chat.tap("Wi-Fi settings")
    chat.find("Wi-Fi")


def test_a_reply_that_was_cut_off_goes_on(chat, model):
    model.script(say("One, two,", finish="length"), say("three."))
    chat.device.ask("Count")
    chat.find("Reply settings")
    chat.tap("Continue")
    chat.wait_for_text("three.")
    assert "Go on from where it stopped" in model.requests[1]["messages"][-1]["content"]


def test_a_service_that_sends_nothing_is_named_early(chat, model):
    model.script(stall())
    chat.device.submit("Hello")
    wait_for(lambda: chat.shows("Nothing has come yet"), 15 + TIMEOUT_S)
    chat.find("Model settings")
    assert chat.findings() == []


@pytest.mark.parametrize("step", [say("Half of it").held(after=1), DELETE], ids=["reply", "card"])
def test_a_turn_that_the_power_cut_short_says_so_and_goes_on(chat, model, step):
    model.script(call("notes", action="append", name="plans", text="x"), step, say("All done"))
    chat.device.submit("Do it")
    chat.wait_for_text("Allow this?" if step is DELETE else "Half")
    chat.device.power_cycle()
    chat.wait_for_text("Interrupted")
    chat.tap("Continue")
    chat.wait_for_text("All done")
    assert (
        '"plans'
        in next(m for m in model.requests[-1]["messages"] if m["role"] == "tool")["content"]
    )
    assert not chat.shows("Interrupted") and not chat.shows("Nothing was changed")


def test_a_draft_stays_with_its_conversation_through_a_power_cut(chat, model):
    model.script(say("Hi"))
    chat.device.ask("First")
    chat.keys("Half a thought, " + KEY)
    chat.device.wait_for(lambda: stored(chat.device, "1.draft.txt"))
    chat.device.power_cycle()
    assert draft(chat) == "Half a thought, [hidden key]"
    chat.tap("new")
    assert draft(chat) == ""
    chat.tap("conversations")
    chat.tap("First")
    assert draft(chat).startswith("Half a thought")
    chat.device.request("chat_session", op="delete", id=1)
    assert draft(chat) == "" and stored(chat.device, "1.draft.txt") is None


def test_a_draft_that_a_full_flash_cannot_take_waits_in_memory(chat, micropython):
    fill_flash(chat.device, micropython)
    chat.wait_for_text("Storage is running low")
    chat.keys("你好" * 2000, "Enter")
    chat.wait_for_text("storage is full")
    chat.open("Chat")
    assert draft(chat).startswith("你好你好") and stored(chat.device, "1.draft.txt") is None


def test_messages_wait_their_turn_in_order_and_can_be_taken_back(chat, model):
    hold_a_turn(chat, model)
    chat.keys("Second", "Enter")
    chat.wait_for_text("Waiting its turn")
    chat.tap("new")
    for text in ("Third", "Tpyo"):
        chat.keys(text, "Enter")
        chat.device.wait_for(lambda text=text: text in chat.texts() and not draft(chat))
    assert chat.findings() == []
    chat.tap("Edit")
    chat.device.wait_for(lambda: draft(chat) == "Tpyo")
    model.script(say("To the second"), say("To the third"))
    model.release()
    chat.wait_for_text("To the third")
    assert [request.asked[-1] for request in model.requests] == ["First", "Second", "Third"]
    assert not chat.shows("Waiting its turn") and stored(chat.device, "unsent.json") is None


def test_a_full_queue_refuses_and_its_banner_goes_when_the_work_ends(chat, model):
    hold_a_turn(chat, model)
    for number in range(4):
        assert chat.device.request("chat_send", id=1, text=f"More {number}")["ok"]
    chat.keys("Too much", "Enter")
    chat.wait_for_text("Too many messages")
    model.always(say("Yes"))
    model.release()
    chat.wait_until_gone("Too many messages")
    assert draft(chat) == "Too much"


def test_a_message_that_waited_at_a_power_cut_is_kept_and_not_sent(chat, model):
    hold_a_turn(chat, model)
    chat.keys("Second", "Enter")
    chat.wait_for_text("Waiting its turn")
    sample = (TREE / "tests/formats/unsent-1.json").read_text()
    assert json.loads(stored(chat.device, "unsent.json")) == json.loads(sample)
    chat.device.power_cycle()
    chat.wait_for_text("Not sent. The device restarted")
    chat.tap("Edit")
    chat.device.wait_for(lambda: draft(chat) == "Second")
    assert len(model.requests) == 1


def test_a_waiting_message_goes_with_its_conversation(chat, model):
    hold_a_turn(chat, model)
    chat.tap("new")
    chat.keys("Never mind", "Enter")
    chat.tap("conversations")
    chat.wait_for_text("Waiting its turn")
    chat.device.request("chat_session", op="delete", id=2)
    assert stored(chat.device, "unsent.json") is None
    model.release()
    chat.device.wait_for_state(state="idle")
    assert len(model.requests) == 1
