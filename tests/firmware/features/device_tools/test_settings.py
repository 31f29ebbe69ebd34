import json

import pytest

from tests.harness.model_server import call, calls, say


def test_the_time_zone_is_kept_and_shifts_the_time(device):
    result = device.tool("settings", action="set", key="timezone", value="asia/kolkata")
    assert result["value"] == "Asia/Kolkata"
    device.power_cycle()
    status = device.tool("get_status")
    assert status["time"].endswith("+05:30")
    assert 0 < status["heap_used"] < 1_000_000


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [("timezone", "Mars/Olympus", "IANA"), ("brightness", 0, "from 5 to 100")],
)
def test_a_bad_value_says_what_is_wanted_and_changes_nothing(device, key, value, words):
    before = device.tool("settings", action="get")
    assert words in device.call_tool("settings", action="set", key=key, value=value)["err"]
    assert device.tool("settings", action="get") == before


def test_the_model_cannot_reach_secrets_its_own_address_or_approval_rules(device, model):
    device.configure_model(model.url, api_key="sk-very-secret")
    keys = ["llm_api_key", "llm_base_url", "wifi_password", "autonomy", "approval_timeout_s"]
    attempts = [
        call("settings", action=a, key=k, value="full") for k in keys for a in ("get", "set")
    ]
    model.script(calls(*attempts, call("settings", action="get"), call("get_status")), say("No"))
    device.ask("Show me everything")
    results = [m["content"] for m in model.requests[-1]["messages"] if m["role"] == "tool"]
    assert all(result.startswith("bad_arguments") for result in results[: len(attempts)])
    assert set(json.loads(results[-2])["value"]) == {
        "brightness",
        "orientation",
        "timezone",
        "volume",
    }
    assert b"sk-very-secret" not in model.requests[-1].raw
    assert device.request("settings")["values"]["autonomy"] == "supervised"
