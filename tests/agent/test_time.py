"""The model knows when each message was sent."""

from tests.harness.model_server import say
from tests.harness.time_travel import wake_at


def test_each_message_keeps_its_own_local_time(device, model):
    model.always(say("Noted."))
    device.tool("settings", action="set", key="timezone", value="Asia/Tokyo")
    wake_at(device, "2027-01-01T20:30:00+00:00")
    device.ask("What is next Friday?")
    wake_at(device, "2027-01-04T00:00:00+00:00")
    device.ask("And now?")

    first, second = model.requests
    assert first["messages"][1]["content"].startswith("[Saturday 2027-01-02 05:3")
    assert first["messages"][1]["content"].endswith(", Asia/Tokyo]\nWhat is next Friday?")
    assert second["messages"][3]["content"].startswith("[Monday 2027-01-04 09:0")
    assert second.raw.startswith(first.raw[:-2])
    shown = device.request("chat_session", op="history")["messages"]
    assert shown[0]["content"] == "What is next Friday?"
