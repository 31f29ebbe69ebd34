"""Japanese, Korean and traditional Chinese: boxes and a notice, until the font pack is there."""

import struct

from tabclaw import transfer
from tabclaw.generate import language_pack
from tabclaw.paths import TREE
from tests.harness.command import run
from tests.harness.model_server import say
from tests.harness.screen import Screen

PATH = "/flash/fonts.pack"
NOTICE = "Some characters are missing"
EVERYDAY = (
    "東京駅で電車に乗る時間は何時ですか 謝謝你，這個問題很難 深圳 "
    "안녕하세요, 오늘 날씨가 참 좋네요 ㅋㅋ 醤油と鬱の曖昧な語彙 臺灣繁體字 我哋喺度"
)
RELEASED = (TREE / "tests/formats/fonts-1.pack").read_bytes()  # It has only 駅 and 한.


def show(screen, model, text):
    screen.device.configure_model(model.url)
    screen.wait_for_app("chat")
    model.script(say("Here."))
    screen.device.ask(text)
    screen.wait_for_text("Here.")


def missing(screen):
    return [each for each in screen.findings() if "missing_glyph" in each.values()]


def fonts(device, *arguments):
    with device.port_released() as port:
        result = run("tabclaw", "fonts", *arguments, "--port", port)
    assert result.returncode == 0, result.stderr


def test_the_command_installs_the_pack_and_what_is_on_the_screen_is_mended(screen, model):
    language_pack.build()  # The first time, it takes longer than a command may.
    show(screen, model, EVERYDAY)
    screen.wait_for_text(NOTICE)
    assert missing(screen)
    fonts(screen.device, "install")
    screen.wait_until_gone(NOTICE)
    assert not missing(screen)

    screen.device.power_cycle()
    assert screen.device.request("font_pack")["state"] == "ready"
    screen.wait_for_text("Here.")
    assert not missing(screen) and not screen.shows(NOTICE)
    fonts(screen.device, "remove")
    screen.wait_for_text(NOTICE)


def test_the_notice_leads_to_an_install_from_the_card(boot_with_card, model):
    screen = Screen(boot_with_card({"FONTS.PACK": RELEASED}))
    show(screen, model, "駅 한")
    screen.tap(NOTICE)
    screen.tap("Install from the card")
    screen.wait_for_text("The font pack is installed")
    screen.tap("back")
    screen.wait_for_text("Here.")
    assert not missing(screen)


def test_a_damaged_pack_on_the_card_leaves_nothing_behind(boot_with_card, model):
    screen = Screen(boot_with_card({"fonts.pack": RELEASED[:-1]}))
    show(screen, model, "駅")
    screen.tap(NOTICE)
    screen.tap("Install from the card")
    screen.wait_for_text("cut short or damaged")
    assert screen.device.request("font_pack")["state"] == "none"


def test_a_script_that_the_pack_lacks_is_named_missing_with_no_offer_of_it(screen, model):
    show(screen, model, "สวัสดี")
    screen.wait_for_text("The Web UI can show them.")


def test_what_is_built_in_brings_no_notice(screen, model):
    show(screen, model, "Grüße, Привет, 你好，世界。こんにちは 👍🏽 ❤️ 👨‍👩‍👧\n\tx")
    screen.image()
    assert not screen.shows(NOTICE)


def test_a_file_that_is_no_good_pack_is_not_used(device):
    for data, problem in (
        (b"", "not a font pack"),
        (b"PK" * 40, "not a font pack"),
        (RELEASED[:-3] + b"abc", "damaged"),
        (RELEASED[:4] + struct.pack("<I", 2) + RELEASED[8:], "newer firmware"),
        (RELEASED[:8] + struct.pack("<I", 2**31) + RELEASED[12:], "at most 2 MB"),
        (RELEASED[:8] + bytes(8), "damaged"),
        (RELEASED, ""),
    ):
        transfer.write(device.link, PATH, data)
        reply = device.request("font_pack")
        assert problem in reply["problem"]
        assert reply["state"] == ("failed" if problem else "ready")
