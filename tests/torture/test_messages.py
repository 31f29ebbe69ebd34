"""Damaged messages to the running firmware get an answer, and never a fault in its log."""

import json

from tests.harness.app_making import app, push
from tests.harness.at import terminal
from tests.harness.lan import Lan, stop_sending

APP_BATCH_BYTES = 40_000
FUZZER = """
    import _host, json
    ui.label("a", name="a")
    ui.canvas(90, 90, name="c")
    ui.list(["a"], name="l")
    ui.slider(name="s")
    ui.row(name="r")
    for message in {}:
        error = json.loads(_host.call(message))[0]
        assert error != "RuntimeError", message
"""
SHAPES = [
    ["rect", 1, 2, 30, 40, 255, 4],
    ["circle", 9, 9, 5, "#00FF00"],
    ["line", 0, 0, 50, 50, "color.primary", 3],
    ["arc", 40, 40, 30, 0, 270, 255, 6],
    ["text", 5, 5, "Hi", 255, "small", "left"],
]
CLAW_CALLS = [
    ["ui", "label", ["Hi"], {"role": "title", "x": 1, "y": 2, "w": "fill", "color": 255}, []],
    ["ui", "button", ["Go"], {"on_tap": None, "parent": "r", "kind": "danger"}, [["on_tap", 1]]],
    ["ui", "slider", [5, 0, 10, None], {"grow": 1, "radius": 4, "name": "n"}, [[3, 2]]],
    ["ui", "textarea", ["a", "b", True], {}, []],
    ["ui", "image", [["ab", "ba"], {"a": 255, "b": "#102030"}, 2], {}, []],
    ["ui", "chart", [[1, 2.5], "bar", 0, 9], {"h": 99}, []],
    ["ui", "column", [4, 4, "end", "between", True], {"bg": "color.primary"}, []],
    ["ui", "draw", ["c", SHAPES], {}, []],
    ["ui", "set_value", ["l", ["x", "y"]], {}, []],
    ["ui", "set_value", ["s", 7], {}, []],
    ["ui", "set_size", ["a", 50, "fit"], {}, []],
    ["ui", "set_color", ["a", 1, 2], {}, []],
    ["ui", "text_width", ["Hi", "mono"], {}, []],
    ["ui", "theme", ["color.primary"], {}, []],
    ["ui", "cancel", [1], {}, []],
    ["state", "set", ["k", {"a": [1, "b"]}], {}, []],
    ["state", "get", ["k", 0], {}, []],
    ["time", "localtime", [1_900_000_000], {}, []],
]


def batches(messages, max_bytes):
    batch, size = [], 0
    for message in messages:
        if size + len(repr(message)) > max_bytes:
            yield batch
            batch, size = [], 0
        batch.append(message)
        size += len(repr(message)) + len(", ")
    yield batch


def test_an_apps_calls(device, mutations, misshapes):
    """The VM writes to its mailbox itself, so `claw` tidies nothing."""
    messages = [json.dumps(call).encode() for call in misshapes(*CLAW_CALLS)]
    messages += mutations(*messages[: len(CLAW_CALLS)], cost=2)
    for batch in batches(messages, APP_BATCH_BYTES):
        push(device, "fuzz", app(FUZZER.format(batch)))
        device.request("app_run", name="fuzz")
        device.wait_for(lambda: device.request("app_logs")["state"] != "starting")
        assert (logs := device.request("app_logs"))["state"] == "ready", logs["crash"]


def test_tool_arguments(device, misshapes):
    push(device, "tally", app("def add():\n    pass"))
    calls = {
        "notes": {"action": "edit", "name": "a", "old": "b", "text": "c"},
        "memory": {"action": "search", "query": "tea", "limit": 3},
        "settings": {"action": "set", "key": "timezone", "value": "Asia/Tokyo"},
        "app_read": {"name": "tally", "action": "read_range", "start_line": 1, "end_line": 2},
        "skill_save": {"name": "tea", "doc": "Brew", "code": "print(1)"},
        "sd_agent_write": {"path": "a.txt", "text": "b"},
        "schedule": {
            "action": "add",
            "kind": "cron",
            "cron_expr": "0 0 29 2 *",
            "prompt": "Tidy",
            "allow": [{"tool": "notes", "args": {"action": "delete", "name": "a"}}],
        },
    }
    for name, arguments in calls.items():
        for each in misshapes(arguments, cost=40):
            reply = device.request("tool_call", id=1, name=name, args=each)
            assert reply.get("ok") or "a fault" not in reply["err"], (name, each, reply)


def test_at_commands(device, mutations):
    corpus = (b'fs,write,/flash/a.txt,"b,\\"c"', b"fs,list,/flash", b"session,new,at,b,Name")
    corpus += (b'cap,notes,{"action":"list"}', b"tools,b", b"ask_buf,Hi", b"memory,list")
    with terminal(device) as at:
        for data in mutations(*corpus, cost=5):
            at.port.write(b"AT+CLAW=" + data.translate(None, b"\r\n\x03") + b"\r\n")
            assert "a fault" not in "".join(at.read()), data


def test_requests_on_the_lan(device, mutations):
    lan = Lan(device)
    head = f"HTTP/1.1\r\nHost: {lan.url[8:]}\r\nAuthorization: Bearer {lan.token}\r\n".encode()
    corpus = (
        b"GET /api/files?path=%2Fflash%2Fnotes " + head + b"Cookie: a=b; c\r\n\r\n",
        b"PUT /api/files/content?path=/flash/a.txt " + head + b"Content-Length: 2\r\n\r\nhi",
        b"GET / " + head + b"Origin: " + lan.url.encode() + b"\r\n\r\n",
    )
    statuses = []
    for data in mutations(*corpus, cost=5):
        with lan.connect(data) as client:
            stop_sending(client)
            statuses.append(client.makefile("rb").readline()[9:12])
        assert statuses[-1] != b"500", data
    assert statuses[: len(corpus)] == [b"200"] * len(corpus)


def test_calls_to_the_mcp_server(device, misshapes):
    lan = Lan(device, "mcp")
    client = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "a"}}
    call = {"name": "notes", "arguments": {"action": "list"}, "_meta": {"progressToken": 1}}
    corpus = [
        {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        for method, params in (("initialize", client), ("tools/call", call), ("ping", {}))
    ]
    bodies = [json.dumps(each).encode() for each in misshapes(*corpus, cost=10)]
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    statuses = [lan.request("POST", "/mcp", body, headers=headers).status for body in bodies]
    assert statuses[: len(corpus)] == [200] * len(corpus) and max(statuses) < 500
