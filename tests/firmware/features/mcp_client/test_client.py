"""The MCP client, against the official SDK."""

import json

import pytest

from tests.harness.model_server import call, say

LOAD = call("load_tools", group="mcp_home")


def last_result(model):
    return model.requests[-1]["messages"][-1]["content"]


@pytest.mark.parametrize("answers_in_json", [False, True])
@pytest.mark.parametrize("is_older", [False, True])
def test_tools_are_listed_and_called(device, connect, is_older, answers_in_json):
    server = connect(is_older=is_older, answers_in_json=answers_in_json)
    assert device.tool("mcp_home_add", a=2, b=3) == {"text": "5"}
    handshake = ["initialize", "notifications/initialized"] * is_older
    assert server.methods == ["server/discover", *handshake, "tools/list", "tools/call"]
    lights = device.tool("mcp_home_lights_set", room={"name": "Hall"}, region="北区", confirm=True)
    assert lights == {"text": "Hall None 北区 True"}
    failure = device.call_tool("mcp_home_broken")["err"]
    assert failure.startswith("mcp_tool_failed") and "The fuse blew, [token]" in failure
    text = device.tool("mcp_home_big", size=20_000)["text"]
    assert text.startswith("[image/png, which is not shown]\néé") and text.endswith("é [cut]")
    assert device.call_tool("mcp_home_big", size=200_000)["err"].startswith("too_large")
    tested = device.request("mcp_server", op="test", name="home")
    assert tested["protocol"] == ("2025-11-25" if is_older else "2026-07-28")


@pytest.mark.parametrize("is_older", [False, True])
def test_resources_are_listed_and_read(device, connect, is_older):
    def ask(**arguments):
        return device.tool("mcp_home_resources", **arguments)

    connect(is_older=is_older)
    assert ask()["text"].splitlines() == [
        "home://manual | manual | text/plain | How it all works",
        "home://plan | plan | image/png",
        "home://rooms/{name} | room | text/csv",
    ]
    first = ask(uri="home://manual")
    rest = ask(uri="home://manual", offset=first["next_offset"])
    assert first["text"] + rest["text"] == "é" * 5000 + "The end" and "next_offset" not in rest
    assert ask(uri="home://rooms/Hall") == {"text": "Hall,21 °C"}
    assert ask(uri="home://plan") == {"text": "[image/png, which is not shown]"}
    assert device.call_tool("mcp_home_resources", uri="home://no")["err"].startswith("mcp_error")


def test_reading_a_resource_asks_first(device, model, connect):
    server = connect()
    device.configure_model(model.url)
    model.script(LOAD, call("mcp_home_resources", uri="home://rooms/Hall"), say("Warm"))
    request_id = device.submit("How warm is it?")
    approval = device.wait_for_state(state="waiting_user")["approval"]
    assert approval["summary"] == "Read home://rooms/Hall from the MCP server home"
    assert "resources/read" not in server.methods
    device.request("approval", id=approval["id"], allow=True)
    device.finish(request_id)
    assert "Hall,21" in last_result(model)


def test_a_ping_in_the_middle_of_a_call_is_answered(device, connect):
    server = connect(is_older=True)
    assert device.tool("mcp_home_add", a=-1, b=3) == {"text": "2"}
    assert server.requests[-1][1]["result"] == {}


def test_a_forgotten_session_is_begun_again(device, connect):
    server = connect(is_older=True)
    device.tool("mcp_home_add", a=1, b=1)
    server.forgotten_session = server.requests[-1][0]["mcp-session-id"]
    assert device.tool("mcp_home_add", a=2, b=2) == {"text": "4"}
    assert server.methods.count("initialize") == 2


def test_a_server_is_contacted_only_on_loading_and_each_call_asks(device, model, connect):
    model.service = "moonshot"  # The strictest about schemas.
    server = connect()
    device.power_cycle()
    device.configure_model(model.url, provider="moonshot")
    model.script(say("Hello"))
    device.ask("Hi")
    assert b"mcp_home: the lights" in model.requests[0].raw and server.requests == []

    for allow, expected in ((False, "denied"), (True, '{"text":"3"}')):
        model.script(LOAD, call("mcp_home_add", a=1, b=2), say("Over"))
        request_id = device.submit("Add")
        approval = device.wait_for_state(state="waiting_user")["approval"]
        assert approval["summary"] == 'Call add on the MCP server home with {"a":1,"b":2}'
        assert "tools/call" not in server.methods
        device.request("approval", id=approval["id"], allow=allow, scope="always")
        device.finish(request_id)
        assert last_result(model).startswith(expected)

    offered = model.requests[-1]["tools"]
    device.power_cycle()
    model.script(say("Still here"), say("Gone"))
    device.ask("And now?")
    assert model.requests[-1]["tools"] == offered
    server.close()
    device.power_cycle()
    assert device.ask("And now?")["last_reply"] == "Gone"
    assert b"mcp_home is no longer loaded" in model.requests[-1].raw

    assert device.request("mcp_server", op="remove", name="home")["servers"] == []
    assert device.request("grants")["always"] == []
    told = json.dumps([model.requests, device.log, device.request("audit")])
    assert server.token not in told


def test_bad_settings_and_wrong_servers_name_their_cause(device, serve, model):
    server = serve()

    def add(**fields):
        return device.request("mcp_server", op="add", **({"name": "a", "url": server.url} | fields))

    assert "A name" in add(name="灯")["detail"]
    assert "http://" in add(url="example.com/mcp")["detail"]
    assert "A token" in add(token="one\r\nTwo: 2")["detail"]
    for fields, cause in (
        ({"token": "wrong"}, "valid token"),
        ({"token": server.token, "url": server.url + "x"}, "Check its address"),
    ):
        add(**fields)
        assert cause in device.request("mcp_server", op="test", name="a")["detail"]
    reply = add(name=" My_Home ", token=f"Bearer {server.token}\n")
    assert server.token not in json.dumps(reply)
    assert device.request("mcp_server", op="test", name="my-home")["ok"]
    replies = [add(name=f"server-number-{n:02}", summary="x" * 99) for n in range(7)]
    assert "8 servers already" in replies[-1]["detail"]
    device.configure_model(model.url)
    model.script(say("Hello"))
    device.ask("Hi")
    assert len(model.requests[0].raw) < 5000


def test_a_server_is_added_tested_and_removed_in_settings(device, screen, serve):
    server = serve()
    screen.open("Settings")
    screen.scroll_to("Tool servers")
    screen.tap("Tool servers")
    screen.tap("Add server")
    screen.tap("Save")
    screen.wait_for_text("A name has")
    screen.tap("close")
    for placeholder, text in (
        ("home", "lab"),
        ("https://example.com/mcp", server.url),
        ("Token", server.token),
    ):
        screen.tap(placeholder)
        screen.find("Done")
        screen.keys(text, "Enter")
        screen.wait_until_gone("Done")
    screen.tap("Save")
    screen.tap("lab")
    assert server.requests == []
    screen.tap("Test")
    screen.wait_for_text("4 tools, MCP 2026-07-28")
    assert screen.findings() == []
    screen.tap("trash")
    screen.tap("Remove")
    screen.wait_for_text("No servers")
