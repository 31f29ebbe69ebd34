"""Matrix's rooms, on the strict server and, under `make test-peers`, on Synapse."""

import pytest

from tests.channels.services.matrix_server import Matrix
from tests.channels.services.synapse import Synapse
from tests.harness.lan import channel, turn_on
from tests.harness.model_server import say

each_server = pytest.mark.parametrize(
    "kind", [Matrix, pytest.param(Synapse, marks=pytest.mark.peers)]
)
SEALED = {"algorithm": "m.megolm.v1.aes-sha2", "ciphertext": "AAAA", "session_id": "a"}


@each_server
def test_threads_replies_and_what_it_cannot_read(device, model, connect, kind):
    matrix = connect(kind)
    matrix.room("ana", "family")
    device.wait_for(lambda: matrix.has_joined("family"))
    first = matrix.write("bystander", "Bonjour", group="family")["event_id"]
    matrix.write("ana", "Not for the bot", group="family")
    matrix.write("ana", "Translate this", "family", True, first)
    matrix.wait_for_text("family/" + first, "Heard: Translate this")
    assert "\n> Bonjour" in model.requests[0].asked[-1]
    model.script(say("One. Two. Three.", piece_chars=5).held(after=3))
    matrix.write("ana", "Count", "family", False, first)
    matrix.wait_for(lambda: matrix.drafts["family/" + first])
    model.release()
    matrix.wait_for_text("family/" + first, "One. Two. Three.")

    earlier = matrix.write("ana", "Guten Tag", msgtype="m.notice")["event_id"]
    reply = {"m.relates_to": {"m.in_reply_to": {"event_id": earlier}}, "m.mentions": {}}
    matrix.write("ana", "> <@ana:home.test> Guten Tag\n\nAnd this", info=7, url=[], **reply)
    matrix.wait_for_text("ana", "Heard: And this")
    assert len(model.requests) == 3 and "\n> Guten Tag" in model.requests[2].asked[-1]
    matrix.emit(matrix.room("ana"), "ana", "m.room.encrypted", SEALED)
    matrix.wait_for_text("ana", "I cannot read an encrypted room.")


@each_server
def test_a_stranger_waits_for_a_code_and_a_room_that_grows_is_not_private(
    device, model, connect, pair, kind
):
    matrix = connect(kind)
    matrix.room("bo")
    model.script(say("Your diary says hello").held())
    matrix.write("ana", "Read my diary")
    model.wait_until_held()
    assert not matrix.has_joined("bo")
    matrix.add_member("ana", "eve")
    device.subscribe()
    model.release()
    assert "no longer private" in device.next_event("error")["text"]
    assert not matrix.sent["ana"] and not matrix.drafts["ana"]
    pair(matrix, "bo", "guest")


def test_a_room_that_changes_hands_passes_nothing_on(device, model, connect, pair):
    matrix = connect(Matrix)
    pair(matrix, "bo", "guest")
    model.script(say("Your diary says hello").held())
    matrix.write("ana", "Read my diary")
    model.wait_until_held()
    matrix.add_member("ana", "bo")
    matrix.remove_member("ana", "ana")
    device.subscribe()
    model.release()
    assert "no longer private" in device.next_event("error")["text"]
    matrix.emit(matrix.room("ana"), "bo", "m.room.message", {"msgtype": "m.text", "body": "Hi"})
    matrix.wait_for_text("ana", "Heard: Hi")
    assert matrix.sent["ana"] == ["Heard: Hi"] and b"Read my diary" not in model.requests[-1].raw


def test_a_namesake_is_not_the_bot_and_a_lost_quotation_loses_no_request(model, connect):
    matrix = connect(Matrix)
    pill = '<a href="https://matrix.to/#/@clawdia:home.test">Clawdia</a>: Hi'
    matrix.room("ana", "family")
    matrix.wait_for(lambda: matrix.has_joined("family"))
    matrix.write("ana", "Clawdia: Hi", "family", formatted_body=pill)
    reply = {"m.relates_to": {"m.in_reply_to": {"event_id": "$gone"}}}
    matrix.write("ana", "Why?", "family", True, **reply)
    matrix.wait_for_text("family", "Heard: Why?")
    (request,) = model.requests
    assert "It could not be fetched" in request.asked[-1]


def test_it_outlasts_a_restart_a_flood_and_being_logged_out(device, connect):
    matrix = connect(Matrix)
    device.power_off()
    matrix.write("ana", "While off")
    device.power_on()
    matrix.wait_for_text("ana", "Heard: While off")
    assert matrix.logins == 1
    matrix.write("ana", "x" * 600_000)
    device.wait_for(lambda: any("Matrix: failed" in line for line in device.log))
    device.wait_for(lambda: channel(device, "matrix")["state"] == "online")
    matrix.write("ana", "After a flood")
    matrix.wait_for_text("ana", "Heard: After a flood")
    matrix.token = "another"
    matrix.write("eve", "Ends the poll")
    matrix.wait_for(lambda: matrix.logins == 2)
    turn_on(device, "matrix", password="", token=matrix.token)
    assert matrix.logins == 2 and "@claw:home.test" in channel(device, "matrix")["detail"]
