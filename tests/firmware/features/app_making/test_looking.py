"""A model with vision looks at the app that it is checking."""

import io

from PIL import Image

from tests.drivers.test_vision import photos_in
from tests.harness.app_making import app, push, results, start
from tests.harness.media import jpeg
from tests.harness.model_server import call, fail, say

RED_SQUARE = app('ui.draw(ui.canvas(x=0, y=0), [("rect", 0, 0, 200, 200, 0xFF0000)])')
LOOK = call("ui_inspect", action="look")


def seen(model):
    return [Image.open(io.BytesIO(data)) for data in photos_in(model.requests[-1])]


def test_the_model_sees_the_app_and_nothing_else_on_the_screen(device, model):
    device.configure_model(model.url)
    start(device, RED_SQUARE)
    model.script(
        LOOK,
        call("app_start", name="trial", foreground=True),
        call("notify", text="Private"),
        LOOK,
        say("Red."),
        say("Yes."),
    )
    device.ask("How does it look?")
    hidden, shown = seen(model)
    assert results(model.requests[-1], "ui_inspect")[0]["picture_origin"] == [0, 64]
    assert hidden.size == (720, 1160) and hidden.tobytes() == shown.tobytes()
    assert hidden.getpixel((40, 40))[0] > 240 and max(hidden.getpixel((300, 40))) < 40
    device.ask("Sure?")
    assert not seen(model)
    assert "no_vision" in device.call_tool("ui_inspect", action="look")["err"]


def test_a_model_without_vision_goes_on_without_the_picture(device, model):
    device.configure_model(model.url)
    start(device, RED_SQUARE)
    model.script(LOOK, fail(400, "Image input is not supported"), LOOK, say("I measured it."))
    assert device.ask("How does it look?")["last_reply"] == "I measured it."
    assert not seen(model)
    assert results(model.requests[-1], "ui_inspect")[1].startswith("no_vision")


def test_the_owners_photo_is_not_sent_without_a_yes(boot_with_card, model):
    device = boot_with_card({"media/me.jpg": jpeg(Image.new("RGB", (640, 480), "blue"))})
    device.configure_model(model.url)
    push(device, "demo", app('ui.background("/sdcard/media/me.jpg", dim=0)'))
    device.request("app_permissions", name="demo", grant="card")
    device.tool("app_start", name="demo")
    for is_allowed in (False, True):
        model.script(LOOK, say("Well."))
        request_id = device.submit("How does it look?")
        approval = device.wait_for_state(state="waiting_user")["approval"]
        assert "with your picture on it" in approval["summary"]
        device.request("approval", id=approval["id"], allow=is_allowed)
        device.finish(request_id)
        assert [each.getpixel((5, 5))[2] > 240 for each in seen(model)] == [True] * is_allowed
