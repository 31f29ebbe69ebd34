"""The line itself, provisioning and conversations."""

import pytest


def reply_to(device, line):
    device.link.write(line)
    return device.link.expect(lambda message: message["type"] != "heartbeat")


def test_hello_names_the_device_and_its_tools(device):
    hello = device.request("hello")
    assert hello["fw"] and hello["mac"].count(":") == 5
    assert {"get_status", "notes", "settings", "web_fetch"} <= set(hello["tools"])
    assert device.request("heartbeat")["wifi"] == "online"


def test_a_bad_line_gets_an_error_and_the_next_one_works(device):
    for line, err in [
        (b"hello", "bad_json"),
        (b'{"type":"ping"', "bad_json"),
        (b'{"type":"caf\xe9"}', "bad_json"),
        (b"[" * 5000 + b"]" * 5000, "bad_json"),
        (b"[]", "bad_request"),
        (b'{"type":7}', "bad_request"),
        (b'{"type":"chat_inject"}', "bad_request"),
        (b'{"type":"chat_inject","text":5}', "bad_request"),
        (b'{"type":"chat_session","op":"burn"}', "bad_request"),
        (b'{"type":"nonsense"}', "unknown_type"),
        (b"x" * 70_000, "line_too_long"),
    ]:
        assert reply_to(device, line + b"\n")["err"] == err, line[:40]
    assert device.request("ping")["type"] == "pong"


@pytest.mark.parametrize("line", [b'{"type":"ping"}\r', b'\n\n\xef\xbb\xbf { "type": "ping" }\r\n'])
def test_a_line_may_come_from_any_terminal_or_editor(device, line):
    assert reply_to(device, line) == {"type": "pong"}


def test_secrets_go_in_and_never_come_out(device):
    device.configure_model("http://127.0.0.1:9/v1?key=secret-1", api_key="secret-2")
    device.request("wifi_config", ssid="Elsewhere", **{"pass": "secret-3"})
    replies = [device.request(kind) for kind in ("llm_config_get", "wifi_status", "settings")]
    replies.append(device.request("llm_config", api_key="secret-4\nsecret-5"))
    replies.append(device.request("fs_read", path="/flash/system/settings.json"))
    assert replies[0]["has_key"]
    assert "secret-" not in str(replies) + str(device.log)


def test_a_key_is_kept_for_its_own_service_only(device):
    def configure(**fields):
        assert device.request("llm_config", **fields)["ok"]
        status = device.request("llm_config_get")
        return status["provider"], status["model"], status["has_key"]

    assert configure(api_key="sk-one") == ("moonshot", "kimi-k2.6", True)
    assert configure(model="kimi-k3") == ("moonshot", "kimi-k3", True)
    assert configure(provider="DeepSeek") == ("deepseek", "deepseek-flash", False)
    assert configure(api_key="sk-two")[2]
    assert configure(base_url="http://127.0.0.1:9/v1", model="m") == ("generic", "m", False)


@pytest.mark.parametrize(
    "fields",
    [{"base_url": "example"}, {"provider": "nobody"}, {"model": 5}, {"context_tokens": -1}],
)
def test_a_bad_model_setting_changes_nothing(device, fields):
    device.configure_model("http://127.0.0.1:9/v1")
    before = device.request("llm_config_get")
    assert device.request("llm_config", **fields)["err"] == "bad_value"
    assert device.request("llm_config_get") | {"seq": 0} == before | {"seq": 0}


def test_conversations_are_listed_opened_and_deleted(device):
    def session(op, **fields):
        return device.request("chat_session", op=op, **fields)

    first = session("list")["current"]
    device.ask("Plan\n  my trip")
    second = session("new")["id"]
    assert [each["title"] for each in session("list")["sessions"]] == ["New chat", "Plan my trip"]
    session("open", id=first)
    device.power_cycle()
    assert session("list")["current"] == first
    session("delete", id=second)
    assert session("open", id=second)["err"] == "no_such_session"
    third = session("delete", id=first)["current"]
    assert third > second
    assert session("history")["messages"] == []
