"""A long reply on its way to a chat service, at a Tab5's speed."""

import pytest

from tests.bench.bench_device_time import slow_down  # noqa: F401
from tests.channels.services.discord_server import Discord
from tests.channels.services.slack_server import Slack
from tests.channels.services.telegram_server import Telegram
from tests.harness.lan import turn_on
from tests.harness.model_server import say

SENTENCE = "The **kitchen** was at 21.5 °C (see `log_a.csv`), and *2 < 3* holds as a_b does. "
TABLE = "| Room | Low | High |\n|-|-|-|\n" + "| **Hall** | 18.5 | 21.0 |\n" * 40
CODE = "```python\n" + "if a < b:\n    print(a * b)\n" * 30 + "```\n"
REPLY = "\n".join(
    [SENTENCE * 30, TABLE, CODE, f"- {SENTENCE}\n" * 30, "厨房很暖和。" * 100, "Fin."]
)


@pytest.mark.parametrize("kind", [Telegram, Discord, Slack], ids=lambda kind: kind.name)
def test_a_long_reply(device, slow_down, model, kind):  # noqa: F811
    with kind() as server:
        device.configure_model(model.url)
        turn_on(device, kind.name, **server.values)
        server.write("ana", device.request("pairing", op="code", role="owner")["code"])
        server.wait_for_text("ana", "You are paired")
        paced = slow_down()
        paced.settle()  # As in the other scenarios, it has had time to erase blocks ahead.
        model.script(say("**Hello** there"), say(REPLY, piece_chars=60))
        server.write("ana", "Hello")  # It imports what is needed.
        server.wait_for_text("ana", "Hello there")
        with paced.recording() as turns:
            server.write("ana", "Report")
            server.wait_for_text("ana", "Fin.")
        paced.report_stall(f"a reply of 9 KB to {kind.name}", turns)
