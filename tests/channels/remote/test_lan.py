"""The LAN server's limits, and who gets past them."""

import re

import pytest

from tabclaw.paths import TREE
from tests.channels.remote.post_office import TOKEN
from tests.harness.lan import stop_sending, turn_on
from tests.harness.model_server import say

ROUTES = [
    (method, re.sub("<.*?>", "1", path))
    for file in sorted([*TREE.glob("channels/web/*.py"), *TREE.glob("firmware/features/*/web.py")])
    for method, path in re.findall(r'"([A-Z]+) (/api/.*?)"', file.read_text())
]


def status_of(lan, data):
    with lan.connect(data) as client:
        return int(client.makefile("rb").readline().split()[1])


def test_nothing_listens_while_the_channels_are_off(device, lan):
    device.request("channel_config", name="web", enabled=False)
    device.wait_for(lambda: device.request("channels")["lan"] is None)
    with pytest.raises(ConnectionRefusedError):
        lan.connect()
    turn_on(device, "web")
    device.power_cycle()
    device.wait_for(lambda: device.request("channels")["lan"])
    assert lan.ok("GET", "/api/config")["paired_as"] == "Test"


def test_a_code_pairs_one_client_and_locks_after_five_wrong_tries(device, lan, model):
    def pair(code):
        return lan.request("POST", "/pair", {"code": code, "name": "Phone"}, paired=False).json

    assert pair("000000")["err"] == "no_code"
    code = device.request("pairing", op="code")["code"]
    wrong = f"{(int(code) + 1) % 10**6:06}"
    assert [pair(wrong)["err"] for _ in range(5)] == ["wrong_code"] * 4 + ["locked"]
    assert pair(code)["err"] == "locked"

    code = device.request("pairing", op="code")["code"]
    lan.token = pair(code)["token"]
    assert pair(code)["err"] == "no_code"
    assert lan.ok("GET", "/api/config")["paired_as"] == "Phone"
    model.script(say("Never finished").held())
    session = lan.ok("POST", "/api/sessions")["id"]
    lan.ok("POST", f"/api/sessions/{session}/messages", {"text": "Hello"})
    model.wait_until_held()
    device.subscribe()
    device.request("pairing", op="revoke", id=device.request("pairing")["paired"][-1]["id"])
    assert device.next_event("turn_finished")["outcome"] == "cancelled"
    assert lan.request("GET", "/api/config").status == 401


def test_every_route_needs_pairing_and_none_returns_a_key(device, lan, office):
    turn_on(device, "post1", token=TOKEN, url=office.origin)
    assert ("GET", "/api/config") in ROUTES
    mcp_token = device.request("pairing", op="token", channel="mcp")["token"]
    for method, path in ROUTES:
        assert lan.request(method, path, paired=False).status == 401, path
        headers = {"Authorization": "Bearer " + mcp_token}
        assert lan.request(method, path, headers=headers).status == 401, path
    paths = [path for method, path in ROUTES if method == "GET" and not path.endswith("/live")]
    for name in ("settings.json", "channels.json", "paired.json"):
        for folder in ("/flash/system", "/flash//system/.", "/flash/notes/../system", "system"):
            paths.append(f"/api/files/content?path={folder}/{name}")
            assert lan.request("GET", paths[-1]).status in (400, 403)
    seen = b"".join(lan.request("GET", path).body for path in paths).decode()
    for secret in ("sk-test-0123456789", TOKEN, lan.token, mcp_token):
        assert secret not in seen + str(device.log)


def test_a_page_of_another_site_is_refused(lan):
    def status(**headers):
        return lan.request("GET", "/api/config", headers=headers).status

    assert status(Origin=lan.url) == status(Host="tabclaw.local") == 200
    assert status(Origin="http://other.example") == status(Origin="null") == 403
    assert status(Origin=lan.url.replace("https", "http")) == 403
    assert status(Host="other.example", Origin="https://other.example") == 403


def test_bad_requests_are_refused_by_name(lan):
    post = b"POST /pair HTTP/1.1\r\n"
    for data, status in (
        (b"\r\n", 400),
        (b"\xff\xfe nonsense\r\n\r\n", 400),
        (b"GET /?a=%zz HTTP/1.1\r\n\r\n", 400),
        (b"GET /" + b"a" * 20_000, 431),
        (b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 60, 431),
        (post + b"Content-Length: many\r\n\r\n", 400),
        (post + b"Content-Length: -1\r\n\r\n", 411),
        (post + b"Transfer-Encoding: chunked\r\n\r\n", 411),
        (post + b"Content-Length: 999999999999\r\n\r\n", 413),
        (post + b"Content-Length: 2\r\n\r\n[]", 400),
        (post + b"Content-Length: 4000\r\n\r\n" + b"[" * 2000 + b"]" * 2000, 400),
        (b"PUT /pair HTTP/1.1\r\n\r\n", 405),
        (b"GET /static/../settings.json HTTP/1.1\r\n\r\n", 404),
        (b"GET /" + b"a/" * 3000 + b" HTTP/1.1\r\n\r\n", 414),
        (b"GET /static/" + b"a" * 92 + b" HTTP/1.1\r\n\r\n", 404),
    ):
        assert status_of(lan, data) == status, data[:60]
    assert lan.request("GET", "/").status == 200


def test_slow_clients_give_way_and_are_cut_off(lan):
    head = b"POST /pair HTTP/1.1\r\nContent-Length: 100\r\n\r\n{"
    slow = [lan.connect(data) for data in (head, b"", b"GET / HT", head, b"GET / HTTP/1.1\r\n")]
    assert lan.ok("GET", "/api/config")["board"] == "sim"
    assert slow[0].recv(1) == b""
    assert slow[-1].makefile("rb").readline().split()[1] == b"408"
    for client in slow:
        client.close()


def test_files_go_up_and_down_and_a_broken_upload_loses_nothing(device, lan):
    path = "/api/files/content?path=/flash/apps/new%20folder/caf%C3%A9.bin"
    data = bytes(range(256)) * 400
    lan.ok("PUT", path, data)
    head = (
        f"PUT {path} HTTP/1.1\r\nAuthorization: Bearer {lan.token}\r\nContent-Length: 9000\r\n\r\n"
    )
    with lan.connect(head.encode() + b"part") as client:
        stop_sending(client)
        assert b"cut_short" in client.makefile("rb").read()
    assert lan.request("GET", path).body == data
    entries = lan.ok("GET", "/api/files?path=/flash/apps/new+folder")["entries"]
    assert entries == [{"name": "café.bin", "dir": False, "size": len(data)}]
    assert (
        lan.request("DELETE", "/api/files?path=/flash/apps/new+folder").json["err"] == "not_empty"
    )
    assert lan.request("PUT", "/api/files/content?path=/flash/system/x", b"x").status == 403
    assert lan.request("DELETE", "/api/files?path=/flash/notes").status == 403


def test_the_card_keeps_its_own_rules(device, lan):
    path = "/api/files/content?path=/sdcard/agent/list.txt"
    device.hardware.card.set_in(True)
    device.wait_for(lambda: lan.request("PUT", path, b"eggs").status == 200)
    assert lan.request("PUT", path.replace("list", "LIST"), b"milk").json["err"] == "exists"
    assert lan.request("GET", path).body == b"eggs"
    entries = lan.ok("GET", "/api/files?path=/sdcard/agent")["entries"]
    assert entries == [{"name": "list.txt", "dir": False, "size": 4}]
    for outside in ("/sdcard", "/sdcard/other", "/sdcard/agent/../other", "/sdcard/agent/con"):
        assert lan.request("GET", "/api/files?path=" + outside).json["err"] == "bad_path"
    lan.ok("DELETE", path.replace("/content", ""))
    assert lan.request("DELETE", "/api/files?path=/sdcard/agent").status == 403
    assert lan.request("GET", path).status == 404
    device.hardware.card.set_in(False)
    assert lan.request("GET", "/api/files?path=/sdcard/media").json["err"] == "no_card"
