"""Who may speak, and where the answers go."""

import pytest

from tests.channels.remote.post_office import TOKEN
from tests.harness.lan import channel, turn_on
from tests.harness.model_server import call, fail, say

DELETE = call("notes", action="delete", name="shopping")
RESTARTED = "I was restarted"


def echo(request):
    return say("Heard: " + " / ".join(text.split("\n")[0] for text in request.asked))


def notes(device):
    return str(device.tool("notes", action="list"))


def test_a_stranger_gets_nothing_and_cannot_guess_the_code(device, office, model, pair):
    pair("ana")
    code = device.request("pairing", op="code")["code"]
    wrong = f"{(int(code) + 1) % 10**6:06}"
    for text in ["hello", "/start", "/help", "/allow", *[wrong] * 5, code, "hello"]:
        office.write("eve", text)
    office.write("ana", "/help")
    office.wait_for(lambda: len(office.texts("ana")) == 2, "the help")
    assert office.texts("eve") == []
    assert model.requests == []
    assert [each["name"] for each in device.request("pairing")["paired"]] == ["ana"]


def test_a_code_is_taken_as_people_type_it(device, office, pair):
    pair("ana")
    for name, form in (("bo", "/start {}{}"), ("cy", " {} {}\n"), ("di", "{}-{}")):
        code = device.request("pairing", op="code", role="guest")["code"]
        office.write(name, form.format(code[:3], code[3:]))
        office.wait_for_text(name, "You are paired")


def test_each_chat_keeps_its_conversation_over_a_restart(device, office, model, pair):
    model.always(echo)
    pair("ana")
    pair("bo", "guest")
    office.write("ana", "one", id="first")
    office.write("ana", "one", id="first")
    office.wait_for_text("ana", "Heard: one")
    office.write("bo", "two")
    office.wait_for_text("bo", "Heard: two")
    model.script(say("Never sent").held())
    office.write("bo", "cut off")
    model.wait_until_held()
    office.wait_until_read()
    device.power_cycle()
    office.wait_for_text("bo", RESTARTED)
    for text in ("three", "/NEW@post_bot", "four"):
        office.write("ana", text)
    office.wait_for_text("ana", "four")
    replies = ["Heard: one", "Heard: one / three", "This is a new conversation.", "Heard: four"]
    assert office.texts("ana")[1:] == replies
    assert len(office.texts("bo")) == 3 and len(model.requests) == 5
    assert device.request("chat_session", op="history")["messages"] == []


def test_a_long_reply_arrives_whole_and_a_failed_send_is_reported(office, model, pair, screen):
    reply = "A paragraph of words. " * 300 + "\n\n" + "汉🥞" * 2000 + " The end."
    model.script(say(reply, piece_chars=2000), say("Lost"))
    pair("ana")
    office.send_failures = [429, 429]
    office.write("ana", "Go on")
    office.wait_for_text("ana", "The end.")
    assert "".join(office.texts("ana")[1:]) == reply

    office.send_failures = [403]
    office.write("ana", "Again")
    screen.wait_for_text("A message to Post 1 was not sent. The service said 403.")


def test_only_the_owner_alone_is_told_why_a_turn_failed(device, office, model, pair):
    pair("ana")
    pair("bo", "guest")
    model.script(call("schedule", action="add", in_sec=9000, prompt="Think"), say("Set"))
    device.request("settings", set={"autonomy": "full"})
    office.write("ana", "Think later", chat="group")
    office.wait_for_text("group", "Set")
    model.always(fail("credit"))
    device.tool("schedule", action="run", id=1)
    office.wait_for_text("group", "Think failed")
    assert "no credit left" in str(device.tool("schedule", action="get", id=1))
    office.write("ana", "Hello")
    office.wait_for_text("ana", "no credit left")
    for sender, chat in (("bo", "bo"), ("ana", "group")):
        office.write(sender, "Hello", chat=chat)
        office.wait_for_text(chat, "I could not finish that")
        assert "credit" not in str(office.texts(chat))


def test_only_the_owner_answers_an_approval(device, office, model, pair):
    device.tool("notes", action="append", name="shopping", text="eggs")
    device.request("share", path="/flash/notes/shopping.md")
    pair("ana")
    pair("bo", "guest")
    model.script(DELETE, say("Not done"), DELETE, say("Done"))
    office.write("bo", "Delete it")
    office.wait_for_text("bo", "Waiting for the owner")
    office.write("bo", "/allow")
    office.wait_for_text("bo", "Only the owner")
    device.request("approval", id=device.request("chat_state")["approval"]["id"], allow=False)
    office.wait_for_text("bo", "Not done")

    office.write("ana", "Delete it", chat="group")
    office.wait_for_text("group", "Allow this?")
    office.write("eve", "/allow", chat="group")
    office.write("bo", "/allow", chat="group")
    office.wait_for_text("group", "Only the owner")
    assert "shopping" in notes(device)
    office.write("ana", "/allow", chat="group")
    office.wait_for_text("group", "Done")
    assert "shopping" not in notes(device)


@pytest.mark.parametrize("by_subagent", [False, True])
def test_a_wait_for_approval_holds_up_no_other_chat(device, office, model, pair, by_subagent):
    device.tool("notes", action="append", name="shopping", text="eggs")
    pair("ana")
    pair("bo", "guest")
    model.script(*[call("subagent", task="Delete it")] * by_subagent, DELETE)
    model.always(echo)
    office.write("ana", "Delete it")
    office.wait_for_text("ana", "Allow this?")
    waiting = device.request("chat_state")["approval"]["session_id"]
    assert device.request("chat_send", id=waiting, text="And then")["ok"]
    office.write("bo", "Hello")
    office.wait_for_text("bo", "Heard: Hello")
    assert "shopping" in notes(device)
    office.write("ana", "/allow")
    office.wait_for_text("ana", "Heard: Delete it")
    assert "shopping" not in notes(device)
    device.wait_for(lambda: "And then" in model.requests[-1].asked[-1])


def test_a_flood_is_bounded_and_stop_ends_it(device, office, model, pair):
    pair("ana")
    model.script(say("Never finished").held(), say("Back"))
    for number in range(6):
        office.write("ana", f"message {number}")
    office.wait_for_text("ana", "Too many of your messages")
    model.wait_until_held()
    office.write("ana", "/stop")
    office.wait_for_text("ana", "Stopped.")
    office.write("ana", "Hello")
    office.wait_for_text("ana", "Back")
    assert len(model.requests) == 2


def test_revoking_on_the_screen_stops_a_person_at_once(device, office, model, pair, screen):
    pair("ana")
    pair("bo", "guest")
    model.script(say("A secret").held(), say("For ana"))
    office.write("bo", "Tell me")
    model.wait_until_held()
    screen.open("Settings")
    screen.scroll_to("Channels")
    screen.tap("Channels")
    for target in ("Paired", "bo", "Remove", "Remove"):
        screen.tap(target)
    screen.wait_until_gone("Guest, through")
    office.write("bo", "Still there?")
    office.write("ana", "Hello")
    office.wait_for_text("ana", "For ana")
    assert len(office.texts("bo")) == 1


def test_a_remote_request_for_the_camera_shows_even_unasked(device, office, model, pair, screen):
    device.request("settings", set={"autonomy": "full"})
    pair("ana")
    model.script(call("camera_capture"), say("Taken"))
    office.write("ana", "Take a photo")
    office.wait_for_text("ana", "Taken")
    screen.wait_for_text("The camera was asked for")
    assert screen.shows("through Post 1")


def test_a_channel_reconnects_but_not_with_a_refused_token(device, office):
    office.poll_failures = [502]
    turn_on(device, "post1", token=TOKEN, url=office.origin)
    office.wait_for(lambda: len(office.polls) == 2, "a second try")
    device.request("channel_config", name="post2", values={"token": "old", "url": office.origin})
    device.wait_for(lambda: channel(device, "post2")["state"] == "failed")
    assert channel(device, "post2")["detail"] == "The service said 401."


def test_a_schedule_answers_in_its_chat_while_that_is_paired(device, office, model, pair):
    pair("ana")
    job = {"kind": "interval", "interval_sec": 3600, "prompt": "Say the time"}
    model.script(call("schedule", action="add", **job), say("Done"), say("Noon"))
    office.write("ana", "Tell me the time each hour")
    office.wait_for_text("ana", "Done")
    office.write("ana", "/new")
    office.wait_for_text("ana", "This is a new conversation")
    office.wait_until_read()
    device.power_cycle()
    device.tool("schedule", action="run", id=1)
    office.wait_for_text("ana", "Noon")

    device.request("pairing", op="revoke", id=1)
    assert device.tool("schedule", action="list")["jobs"] == []
