"""The strict servers against other people's clients: `make test-peers`."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.channels.services.dingtalk_server import TOPIC, DingTalk
from tests.channels.services.discord_server import Discord
from tests.channels.services.slack_server import Slack
from tests.channels.services.synapse import PYTHON
from tests.channels.services.wecom_server import WeCom

pytestmark = pytest.mark.peers
DATA = "9,21.5,温度\n".encode() * 50_000  # Past one of WeCom's chunks.


@pytest.fixture
def with_bot(stack):
    def start(kind):
        server = stack.enter_context(kind())
        (bot,) = Path(__file__).with_name("peers").glob(kind.name + "_bot.*")
        values = json.dumps(server.values | {"gateway": server.gateway_url})
        # No proxy is passed on, so each bot can reach only the address that it is given.
        env = {"PATH": os.environ["PATH"], "NODE_PATH": PYTHON.parents[1] / "node_modules"}
        process = subprocess.Popen(
            [PYTHON if bot.suffix == ".py" else "node", bot, values], env=env
        )
        stack.callback(process.wait)
        stack.callback(process.kill)
        server.wait_for(lambda: server.socket or server.faults)
        return server

    return start


@pytest.mark.parametrize("kind", [Discord, Slack, WeCom], ids=lambda kind: kind.name)
def test_an_sdk_takes_a_file_asks_with_a_button_and_sends_it_back(with_bot, kind):
    server = with_bot(kind)
    server.attach("ana", "log.csv", DATA)
    server.wait_for_text("ana", "Allow this?")
    server.allow("ana")
    server.wait_for(lambda: server.files["ana"] or server.faults)
    assert not server.faults
    assert server.files["ana"] == [("log.csv", DATA)]
    assert server.spans["ana"] == [("bold", "Allow")] and server.working["ana"] == [True]


def test_dingtalks_sdk_connects_buys_a_token_downloads_and_acknowledges(with_bot):
    server = with_bot(DingTalk)
    server.write("ana", msgtype="picture", content={"downloadCode": server.file(b"pixels")})
    server.wait_for(lambda: server.answers or server.faults)
    assert server.answers == {TOPIC: {"response": "ana: pixels"}}
