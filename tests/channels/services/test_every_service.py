"""One request with a file, an approval and a formatted reply, through every chat service."""

import pytest

from tests.channels.services.dingtalk_server import DingTalk
from tests.channels.services.discord_server import Discord
from tests.channels.services.feishu_server import Feishu
from tests.channels.services.irc_server import Irc
from tests.channels.services.matrix_server import Matrix
from tests.channels.services.qq_server import Qq
from tests.channels.services.slack_server import Slack
from tests.channels.services.synapse import Synapse
from tests.channels.services.telegram_server import Telegram
from tests.channels.services.wechat_server import WeChat
from tests.channels.services.wecom_server import WeCom
from tests.harness.model_server import call, say

SERVICES = [Telegram, Feishu, WeChat, Qq, Discord, Slack, Matrix, DingTalk, WeCom, Irc]
SERVICES += [pytest.param(Synapse, marks=pytest.mark.peers)]
READINGS = "\ufeffhour,°C\r\n9,21.5\r\n".encode()
LOG = "".join(f"{n},{n * n},温度\n" for n in range(200))
REPLY = "It was **warm** at `9:00`, as 1 < 2 & <b>a_b</b> * 3."
SHOWN = "It was warm at 9:00, as 1 < 2 & <b>a_b</b> * 3."


@pytest.mark.parametrize("kind", SERVICES, ids=lambda kind: kind.__name__.lower())
def test_a_request_with_a_file_an_approval_and_a_formatted_reply(device, model, connect, kind):
    server = connect(kind)
    for _ in range(2):  # Past one piece of a read.
        device.tool("sd_agent_append", path="log.csv", text=LOG)
    model.script(call("send_file", path="log.csv"), say(REPLY))
    if "files in" in server.carries:
        server.attach("ana", "readings.csv", READINGS)
    else:
        server.write("ana", "Send the log")
    server.wait_for_text("ana", "Send /sdcard/agent/log.csv to your chat")
    assert not server.files["ana"]
    server.allow("ana")
    server.wait_for_text("ana", SHOWN)

    if "formatting" in server.carries:
        assert {("bold", "warm"), ("code", "9:00")} <= set(server.spans["ana"])
    if "files in" in server.carries:
        assert "\n> hour,°C\n> 9,21.5" in model.requests[0].asked[-1]
        server.wait_for_text("ana", "🧾 Saved /sdcard/agent/inbox/readings.csv")
    if "files out" in server.carries:
        assert server.files["ana"] == [("log.csv", 2 * LOG.encode())]
        server.wait_for_text("ana", "🧾 Sent log.csv to ")
    elif "short texts out" in server.carries:  # test_irc.py sends one that fits, through ngIRCd.
        assert model.requests[-1]["messages"][-1]["content"].startswith("bad_size")
    else:
        assert model.requests[-1]["messages"][-1]["content"].startswith("no_chat")
