"""Names on the card, against a computer's own FAT tools."""

from urllib.parse import quote, unquote

import pytest

from tests.harness.card import Computer
from tests.harness.lan import Lan

LONGEST = "温" * 251 + ".txt"  # mtools takes only 255 bytes.
NAMES = [
    *("Café menu.txt", "温度.csv", "CAFÉ.TXT", "Café.md", "Cafe.md", "Là.txt", "La.txt"),
    *("Привет/a + b%20;#&'.txt", ".hidden.txt", "old~/x.txt", "x" * 251 + ".txt"),
]


def at(route, name):
    return f"/api/files{route}?path=" + quote("/sdcard/agent/" + name)


@pytest.fixture
def filled(boot):
    def start(names):
        device = boot(on=False)
        Computer(device).format({"agent/" + name: name.encode() for name in names})
        device.power_on()
        return device

    return start


def test_what_a_computer_named_is_listed_read_downloaded_renamed_and_deleted(filled):
    device = filled(NAMES)
    lan, top = Lan(device), {name.partition("/")[0] for name in NAMES}
    assert {e["name"].rstrip("/") for e in device.tool("sd_agent_list")["entries"]} == top
    assert {e["name"] for e in lan.ok("GET", at("", ""))["entries"]} == top
    listed = device.request("fs_list", path="/sdcard/agent", card=True)["entries"]
    assert {entry["name"] for entry in listed} == top
    for name in NAMES:
        assert device.tool("sd_agent_read", path=name)["text"] == name
        reply = lan.request("GET", at("/content", name))
        kind, _, named = reply.headers["Content-Disposition"].partition("; filename*=UTF-8''")
        assert (reply.body, kind) == (name.encode(), "attachment")
        assert unquote(named) == name.rpartition("/")[2] and quote(named, safe="%") == named
    for name in NAMES[2:]:
        lan.ok("DELETE", at("", name))

    def rename(name, new):
        return lan.request("POST", at("/rename", name) + "&name=" + quote(new)).json.get("err")

    assert rename("温度.csv", "CAFÉ MENU.TXT") == "exists"
    assert [rename("温度.csv", new) for new in ("../a", "..", "", "a?")] == ["bad_path"] * 4
    assert rename("", "other") == "forbidden" and rename("none", "other") == "not_found"
    assert rename("Café menu.txt", "CAFÉ MENU.txt") is rename("温度.csv", "湿度.csv") is None
    assert Computer(device).read() == {
        "agent/CAFÉ MENU.txt": "Café menu.txt".encode(),
        "agent/湿度.csv": "温度.csv".encode(),
    }


def test_a_computer_reads_what_the_device_named(filled):
    device, names = filled([]), [name for name in NAMES if name != "CAFÉ.TXT"]
    lan = Lan(device)
    for name in names[:5]:
        lan.ok("PUT", at("/content", name), name.encode())
    for name in names[5:]:
        device.tool("sd_agent_append", path=name, text=name)
    assert Computer(device).read() == {"agent/" + name: name.encode() for name in names}


def test_an_emoji_is_stored_as_a_pair_of_units(device):
    name = "🙂" * 125 + "a.txt"
    device.tool("sd_agent_write", path=name, text="smile")
    device.power_cycle()
    assert device.tool("sd_agent_list")["entries"] == [{"name": name, "bytes": 5}]
    with open(device.simulator.state.card, "rb") as image:  # mtools knows no such pairs.
        assert "🙂🙂🙂".encode("utf-16-le") in image.read(1 << 20)


def test_the_model_gets_long_names_in_pages_that_are_not_cut(boot_with_card):
    device = boot_with_card({f"agent/{n}{LONGEST[2:]}": b"" for n in range(10, 30)})
    page, names = {"next_offset": 0}, set()
    while "next_offset" in page:
        page = device.tool("sd_agent_list", offset=page["next_offset"])
        assert len(str(page).encode()) < 10 * 1024
        names |= {entry["name"] for entry in page["entries"]}
    assert len(names) == 20


def test_only_letter_case_makes_two_names_one(device):
    for name in ("Éa.txt", "ea.txt", "straße.txt", "strasse.txt"):
        device.tool("sd_agent_write", path=name, text=name)
    assert device.call_tool("sd_agent_write", path="éA.TXT", text="")["err"].startswith("exists")
    reply = Lan(device).request("POST", at("/rename", "straße.txt") + "&name=STRASSE.txt")
    assert reply.json["err"] == "exists"
    assert device.tool("sd_agent_read", path="éa.txt")["text"] == "Éa.txt"
    assert device.tool("sd_agent_read", path="strasse.txt")["text"] == "strasse.txt"


def test_a_backup_carries_every_name(device, kit):
    names = [*NAMES[:2], *NAMES[3:], f"{LONGEST}/{LONGEST}", "🙂.txt"]
    for name in names:
        device.tool("sd_agent_write", path=name, text=name)
    kit.json("backup", "b.zip")
    device.power_off()
    Computer(device).format({})
    device.power_on()
    kit.json("restore", "b.zip", "--yes")
    for name in names:
        assert device.tool("sd_agent_read", path=name)["text"] == name
