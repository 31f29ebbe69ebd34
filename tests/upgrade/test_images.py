"""The flash and the card of every release so far open whole."""

import base64
import json
import lzma

import pytest

from tests.harness.device import wait_for
from tests.harness.media import samples_of
from tests.harness.model_server import call, say
from tests.harness.screen import Screen
from tests.upgrade.make_image import (
    FORMATS,
    LONG_CHAT,
    MOVED_CHAT,
    SHOPPING_CHAT,
    SUMMARY,
    list_files,
    open_page,
)


def holds(found, wanted):
    """A later release may add fields, and items that are built in."""
    if isinstance(wanted, dict) and isinstance(found, dict):
        return all(key in found and holds(found[key], wanted[key]) for key in wanted)
    if isinstance(wanted, list) and isinstance(found, list):
        rest = iter(found)
        return all(any(holds(item, each) for item in rest) for each in wanted)
    return found == wanted


def assert_answers(device, answer):
    reply = device.link.exchange(answer["ask"], 60)
    for hit in reply.get("result", {}).get("hits", []):
        if hit["source"].startswith("memory/daily/") and "day" in hit:  # It has joined its month.
            hit["source"] = f"memory/daily/{hit['day']}.md"
    assert holds(reply, answer["get"]), (answer, reply)


@pytest.mark.parametrize("release", ["0.1.0"])
def test_a_releases_flash_and_card(boot, micropython, card_files, model, release):
    contents = json.loads((FORMATS / f"flash-{release}.json").read_text())
    device = boot(on=False)
    screen, state = Screen(device), device.simulator.state
    for name, path in (("flash", state.flash), ("card", state.card)):
        path.write_bytes(lzma.decompress((FORMATS / f"{name}-{release}.img.xz").read_bytes()))
    on_card = card_files(device)
    device.power_on()
    for answer in contents["answers"]:
        assert_answers(device, answer)
    wait_for(lambda: device.request("fs_stat", path="/flash/chats/1.meta.json")["size"] is None)
    for answer in contents["answers"]:  # Again, now that the conversations are packed.
        if answer["ask"]["type"] == "chat_session" or answer["ask"].get("name") == "memory":
            assert_answers(device, answer)
    for page in contents["pages"]:
        open_page(screen, page["tap"])
        for text in page["see"]:
            screen.find(text)

    device.configure_model(model.url)
    for chat, earlier in (
        (MOVED_CHAT, "Lisbon"),
        (SHOPPING_CHAT, "café 你好"),
        (LONG_CHAT, SUMMARY),
    ):
        model.script(say("Hello again."))
        assert device.ask("Hello", session_id=chat)["last_reply"] == "Hello again."
        assert earlier in model.requests[-1].raw.decode()

    (photo,) = (path for path in on_card if path.endswith(".jpg"))
    model.script(call("camera_review", path=photo), say("Red."))
    request_id = device.submit("What is in the photo?", session_id=SHOPPING_CHAT)
    approval = device.wait_for_state(state="waiting_user")["approval"]
    device.link.request("approval", id=approval["id"], allow=True)
    device.finish(request_id)
    assert base64.b64encode(on_card[photo]) in model.requests[-1].raw

    assert device.request("app_run", name="game")["ok"]
    screen.wait_for_text("2048")

    device.power_off()
    assert [line for line in device.log if line.startswith("[warning]")] == []
    micropython.flash = state.flash
    changing = ("/index/", "/chats/", "/daily/")  # Remade, packed and joined.
    kept = {path for path in contents["files"] if not any(each in path for each in changing)}
    assert kept <= set(micropython(list_files))
    now_on_card = card_files(device)
    for path, data in on_card.items():
        if path.endswith(".wav.tmp"):  # A power cut's draft, which Recorder has made a memo of.
            assert samples_of(now_on_card[path.removesuffix(".tmp")]) == data[44:]
        elif path.endswith(".jsonl"):  # It is in a pack.
            assert path not in now_on_card
        else:
            assert now_on_card[path] == data
