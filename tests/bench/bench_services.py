"""What the chat services cost in heap, and in time on top of the model's."""

import time

from tests.channels.services.feishu_server import Feishu
from tests.channels.services.qq_server import Qq
from tests.channels.services.telegram_server import Telegram
from tests.channels.services.wechat_server import WeChat
from tests.harness.lan import turn_on
from tests.harness.model_server import say

ROUNDS = 10


def test_services(device, model, figure):
    def heap_kb():
        return device.tool("get_status")["heap_used"] / 1024

    device.configure_model(model.url)
    model.always(say("Yes."))
    for kind in (Telegram, Feishu, Qq, WeChat):
        with kind() as server:
            before_kb = heap_kb()
            turn_on(device, server.name, **server.values)
            figure(f"Heap to turn {kind.__name__} on, without TLS", heap_kb() - before_kb, "KB")
            server.write("ana", device.request("pairing", op="code")["code"])
            server.wait_for_text("ana", "You are paired")
            rounds_ms = []
            for count in range(2, ROUNDS + 2):
                started = time.perf_counter()
                server.write("ana", "Hello?")
                server.wait_for(lambda count=count, server=server: len(server.sent["ana"]) == count)
                rounds_ms.append(1000 * (time.perf_counter() - started))
            round_ms = min(rounds_ms)  # Later ones wait for the service's rate limit.
            figure(f"{kind.__name__} message to its reply, scripted model", round_ms, "ms")
            device.request("channel_config", name=server.name, enabled=False)
