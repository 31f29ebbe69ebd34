"""Named secrets, and keys typed into a chat, as an owner meets them."""

import gzip
import io
import json
import zipfile
from functools import partial

from tabclaw import chat_keys
from tabclaw.backups import Content
from tests.harness.lan import Lan
from tests.harness.model_server import call, say
from tests.harness.raw_server import RawServer

VALUE = "MARK-0123456789"
KEY = "ghp_MARK4f9XkQ2mZ7pL1vB8nR3tY6wC"


def answer(body="", status=200, header="Content-Type: text/html"):
    return f"HTTP/1.1 {status} X\r\n{header}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


def names(device):
    return {each["name"]: each["hosts"] for each in device.request("secret", op="list")["secrets"]}


def test_the_model_and_a_script_use_a_secret_and_never_see_it(device, model):
    device.configure_model(model.url)
    device.request("settings", set={"autonomy": "full"})
    with RawServer() as other:
        away = answer(status=302, header=f"Location: {other.origin}/?k={VALUE}")
        within = answer(status=302, header=f"Location: /next?k={VALUE}")
        with RawServer(within, answer("<b>MARK</b>-0123456789"), away, away) as site:
            host, url = site.origin.removeprefix("http://"), site.origin + "/?k={{secret:it}}"
            assert device.request("secret", op="set", name="it", value=VALUE, hosts=[host])["ok"]
            device.power_cycle()
            moved = other.origin + "/?k={{secret:it}}"
            model.script(*[call("web_fetch", url=each) for each in (url, url, moved)], say("Done"))
            device.ask("Fetch it")
            source = f"print(claw.http.get({site.origin!r}, {{'X-Key': '{{{{secret:it}}}}'}}))"
            ran = device.tool(
                "script_run", source="import claw\n" + source, permissions=["http:" + host]
            )
        assert other.connections == 0

    assert [each.path for each in site.requests[:2]] == [f"/?k={VALUE}", f"/next?k={VALUE}"]
    assert site.requests[3].headers["x-key"] == VALUE and moved in ran["output"]
    messages = model.requests[-1]["messages"]
    page, redirect, refusal = (each["content"] for each in messages if each["role"] == "tool")
    assert json.loads(page)["text"] == "{{secret:it}}"
    assert json.loads(redirect)["redirect"] == moved and "wrong_host" in refusal
    assert "{{secret:it}} for " + host in messages[0]["content"]
    seen = [ran, device.log, device.request("audit"), device.request("secret", op="list"), messages]
    assert "MARK" not in str(seen) and b"MARK" not in device.simulator.state.flash.read_bytes()

    for wrong in ({"hosts": []}, {"hosts": "a.test"}, {"hosts": ["*.test"]}, {"name": "a b"}):
        fields = {"name": "it", "value": VALUE, "hosts": ["a.test"]} | wrong
        reply = device.request("secret", op="set", **fields)
        assert reply["type"] == "error" and "MARK" not in str(reply)
    device.power_off()
    device.simulator.state.flash.with_name("nvs.img").unlink()
    device.power_on()
    assert names(device) == {"it": [host]}
    assert "enter it again" in device.call_tool("web_fetch", url=url)["err"]
    assert device.request("secret", op="delete", name="it")["secrets"] == []


def test_a_key_in_a_chat_stays_there_until_the_owner_moves_it(screen, model, kit, tmp_path, shots):
    device = screen.device
    device.configure_model(model.url)
    model.script(call("memory", action="add", text=f"The build token is {KEY}"), say(f"Got {KEY}."))
    device.ask(f"My build server token is {KEY} for https://ci.example.com/api")
    (first,) = device.request("chat_session", op="list")["sessions"]
    screen.find("That looks like a key")
    shots.take(screen, "secrets-offer")

    device.request("chat_session", op="new")
    model.script(say("I cannot say."))
    device.ask("What is my build server token?")
    recalled = model.requests[-1].raw.decode()
    hits = device.tool("memory", action="search", query="build server token")["hits"]
    assert "[hidden key]" in recalled and len(hits) > 1
    assert "MARK" not in recalled + str(hits) + first["title"]
    assert not device.tool("memory", action="search", query=KEY)["hits"]
    assert "looks like a key, in /flash/memory/" in str(kit.json("backup", "b.zip")["left_out"])
    with zipfile.ZipFile(tmp_path / "b.zip") as archive:
        assert not any(b"mark4" in archive.read(name).lower() for name in archive.namelist())

    screen.tap("That looks like a key")
    screen.tap("Save")
    screen.wait_for_text("A name has 1 to")
    screen.tap("weather")
    screen.keys("build")
    shots.take(screen, "secrets-move")
    screen.tap("Save")
    device.wait_for(lambda: names(device) == {"build": ["ci.example.com"]})
    history = str(device.request("chat_session", op="history", id=first["id"]))
    assert "token is {{secret:build}}" in history and "MARK" not in history


def test_a_backup_has_no_key_in_a_pack_or_a_cut_title():
    line = json.dumps({"role": "user", "content": f"Here:\n{KEY}"}, separators=(",", ":")).encode()
    held = {
        "/sdcard/chats/packs/0.gz": gzip.compress(line, mtime=7),
        "/flash/chats/1.meta.json": f'{{"title":"Here: {KEY[:12]}…"}}'.encode(),
        "/flash/notes/other.md": b"Something else",
    }
    files = {path: Content.of(partial(io.BytesIO, data)) for path, data in held.items()}
    assert len(chat_keys.blank(files)) == 2
    pack, meta, _ = (each.open().read() for each in files.values())
    assert json.loads(gzip.decompress(pack))["content"] == "Here:\n" + "*" * len(KEY)
    assert pack[4] == 7 and json.loads(meta)["title"] == "Here: ************…"


def test_settings_adds_replaces_and_deletes_one(screen, shots):
    device = screen.device
    screen.open("Settings")
    screen.scroll_to("Secrets")
    screen.tap("Secrets")
    screen.find("No secrets")
    shots.take(screen, "secrets-empty")
    screen.tap("Add secret")
    for hint, text in (("weather", "rain"), ("Key or token", VALUE), ("api.example.com", "a.test")):
        screen.tap(hint)
        screen.keys(text)
    assert "MARK" not in str(screen.tree())
    shots.take(screen, "secrets-form")
    screen.tap("Save")
    screen.find("Add secret")
    shots.take(screen, "secrets-list")
    assert names(device) == {"rain": ["a.test"]}
    screen.tap("rain")
    screen.tap("Save")
    screen.wait_for_text("A secret is one line")
    shots.take(screen, "secrets-replace")
    assert screen.findings() == []
    screen.tap("trash")
    screen.tap("Delete")
    screen.find("No secrets")


def test_the_web_ui_adds_one_and_moves_a_key(device, model, phone):
    device.configure_model(model.url)
    model.script(say("Noted."))
    device.ask(f"Use {KEY} at https://ci.example.com")
    lan = Lan(device)
    assert lan.request("GET", "/api/secrets", paired=False).status == 401
    phone.add_init_script(f"localStorage.token = {lan.token!r}")
    phone.goto(lan.url + "/#secrets")
    phone.get_by_role("button", name="New secret").click()
    for label, text in (("Name", "rain"), ("Value", VALUE), ("Hosts", "a.test, b.test:81")):
        phone.get_by_label(label).fill(text)
    phone.get_by_role("button", name="Save").click()
    phone.get_by_text("b.test:81").wait_for()
    phone.get_by_role("button", name="Move").click()
    phone.get_by_label("Name").fill("build")
    phone.get_by_role("button", name="Save").click()
    phone.get_by_role("button", name="Delete build").wait_for()
    assert names(device) == {"build": ["ci.example.com"], "rain": ["a.test", "b.test:81"]}
    assert "MARK" not in phone.content() + str(lan.ok("GET", "/api/secrets"))
