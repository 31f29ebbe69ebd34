"""What do you see? The photo goes from the card into the request."""

import base64
import json

import pytest

from tests.harness.model_server import call, calls, fail, say


def photos_in(request):
    found = []
    for message in request["messages"]:
        for part in message["content"] if isinstance(message.get("content"), list) else ():
            if part["type"] == "image_url":
                kind, _, data = part["image_url"]["url"].partition(",")
                assert kind == "data:image/jpeg;base64"
            elif part["type"] == "image":
                data = part["source"]["data"]
                assert part["source"] == {
                    "type": "base64",
                    "media_type": "image/jpeg",
                    "data": data,
                }
            else:
                continue
            assert message["role"] == "user"
            found.append(base64.b64decode(data, validate=True))
    return found


def ask_and_allow(device, text):
    request_id = device.submit(text)
    approval = device.wait_for_state(state="waiting_user")["approval"]
    device.request("approval", id=approval["id"], allow=True, scope="chat")
    return device.finish(request_id)


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_the_model_sees_the_photo_for_one_turn(device, model, card_files, provider):
    device.configure_model(model.url, provider=provider)
    model.script(
        calls(call("camera_capture"), call("get_status")),
        fail(500, retry_after=0),
        call("camera_capture"),
        say("A house."),
        say("You're welcome."),
    )
    assert ask_and_allow(device, "What do you see?")["last_reply"] == "A house."
    device.ask("Thanks")
    first, second = card_files(device).values()
    seen = [photos_in(request) for request in model.requests]
    assert seen == [[], [first], [first], [first, second], []]
    assert model.requests[3].raw.startswith(model.requests[2].raw[:-4])


def test_an_earlier_photo_can_be_seen_again(boot_with_card, model):
    photos = {f"media/{size}.jpg": b"\xff\xd8\xff" + bytes(size) for size in (6141, 6142, 6143, 1)}
    device = boot_with_card(photos | {"media/text.jpg": b"hello", "agent/a.jpg": b"\xff\xd8\xff"})
    device.configure_model(model.url)
    names = ["text.jpg", "none.jpg", "../agent/a.jpg", *(f"/sdcard/{path}" for path in photos)]
    model.script(
        calls(*(call("camera_review", path=name) for name in [*names, "1.jpg"])), say("Hm")
    )
    ask_and_allow(device, "Look again")
    assert photos_in(model.requests[1]) == list(photos.values())
    results = [each["content"] for each in model.requests[1]["messages"] if each["role"] == "tool"]
    codes = [result.partition(":")[0] for result in results if not result.startswith("{")]
    assert codes == ["not_jpeg", "not_found", "bad_path", "too_many"]


def test_a_blind_model_or_a_pulled_card_ends_one_turn_only(device, model):
    def pull_the_card(request):
        device.hardware.card.set_in(False)
        return call("get_status")

    device.configure_model(model.url)
    model.script(call("camera_capture"), fail(400, "image input is not supported"))
    refused = ask_and_allow(device, "What do you see?")
    assert refused["done_kind"] == "error" and "may not take pictures" in refused["last_reply"]
    model.script(call("camera_capture"), pull_the_card, say("Still here."))
    assert "There is no SD card" in device.ask("Again")["last_reply"]
    assert device.ask("Hello?")["last_reply"] == "Still here."
    assert "base64" not in json.dumps(model.requests[-1])
