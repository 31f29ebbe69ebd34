"""The font pack: `make screenshots`."""

from tabclaw import transfer
from tabclaw.generate import language_pack
from tests.harness.model_server import say

REPLY = """**東京駅**で電車に乗る時間は何時ですか。

謝謝你，這個問題很難。深圳見！

안녕하세요, 오늘 날씨가 참 좋네요."""


def test_the_font_pack(chat, model, shots):
    model.script(say(REPLY))
    chat.device.ask("Say something in three languages")
    chat.find("Some characters are missing")
    shots.take(chat, "fonts-missing")
    chat.tap("Some characters are missing")
    shots.take(chat, "fonts-none")
    transfer.write(chat.device.link, "/flash/fonts.pack", language_pack.build().read_bytes())
    chat.find("The font pack is installed")
    shots.take(chat, "fonts-installed")
    chat.tap("back")
    shots.take(chat, "fonts-reply")
    shots.publish("fonts", "fonts-missing", "fonts-none", "fonts-reply")
