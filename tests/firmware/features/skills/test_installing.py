"""Against a registry of our own, on loopback."""

import io
import json
import random
import zipfile
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.harness.loopback import LoopbackServer, read_head
from tests.harness.model_server import call, say

DOCUMENT = "---\nname: Tide Times\ndescription: Tells the tides\n---\nLook at the sea."


class Registry(LoopbackServer):
    """`pages` holds a body for each path, or the text of a place to redirect to."""

    def __init__(self):
        self.pages, self.asked = {}, []
        super().__init__()

    def serve(self, connection):
        _, target, _ = read_head(connection.makefile("rb"))
        url = urlsplit(target)
        self.asked.append((url.path, dict(parse_qsl(url.query))))
        page = self.pages.get(url.path)
        status = "404 No" if page is None else "200 OK"
        if isinstance(page, str):
            status, page = f"302 Found\r\nLocation: {page}", b""
        body = json.dumps(page).encode() if isinstance(page, dict) else page or b""
        head = f"HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {len(body)}\r\n\r\n"
        connection.sendall(head.encode() + body)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def beside_document(members):
    return zipped({"SKILL.md": DOCUMENT} | members)


@pytest.fixture
def registry(device):
    with Registry() as server:
        values = device.request("settings", set={"skills_registry": server.origin + "/"})["values"]
        assert values["skills_registry"].startswith(server.origin)
        server.pages["/api/v1/skills/tides"] = {"latestVersion": {"version": "1.2"}}
        server.pages["/api/v1/download"] = beside_document({"scripts/main.py": "print(1)\n" * 999})
        yield server


def test_search(device, registry, skills):
    good = {"slug": "tides", "summary": "Tells\nthe tides", "version": "1.2", "score": 3.5}
    registry.pages["/api/v1/search"] = {
        "results": [{"slug": "mute"}, 7, good | {"slug": "../x"}, good]
    }
    results = device.tool("find_skills", query="潮 & tide=#1")["results"]
    assert results == [{"slug": "tides", "summary": "Tells the tides", "version": "1.2"}]
    assert registry.asked == [("/api/v1/search", {"q": "潮 & tide=#1", "limit": "5"})]
    registry.pages["/api/v1/search"] = b"<html>"
    assert skills.error("find_skills", query="x").startswith("bad_registry:")


def test_the_model_installs_only_after_approval(device, model, registry, skills):
    model.script(call("install_skill", slug="tides"), say("Done."))
    request = device.submit("Get it")
    approval = device.wait_for_state(state="waiting_user")["approval"]
    assert f"tides from 127.0.0.1:{registry.port}" in approval["summary"]
    assert registry.asked == []
    device.request("approval", id=approval["id"], allow=True)
    device.finish(request)
    assert registry.asked[-1] == ("/api/v1/download", {"slug": "tides", "version": "1.2"})
    assert skills.own() == {"tides": "Tells the tides"}
    script = device.request("fs_read", path="/flash/skills/tides/scripts/main.py")
    assert script["text"] == "print(1)\n" * 999

    assert skills.error("install_skill", slug="tides").startswith("exists:")
    registry.pages["/api/v1/download"] = zipped({"SKILL.md": "Newer"}, zipfile.ZIP_STORED)
    device.tool("install_skill", slug="tides", force=True)
    assert device.tool("skill_activate", name="tides") == {
        "activated": "tides",
        "instructions": "Newer",
    }


def test_moderation(device, registry, skills):
    about = "/api/v1/skills/tides"
    registry.pages[about] = {"moderation": {"isMalwareBlocked": True}}
    assert skills.error("install_skill", slug="tides", force=True).startswith("malware:")
    registry.pages[about] = {"moderation": {"isSuspicious": True}}
    assert skills.error("install_skill", slug="tides").startswith("suspicious:")
    del registry.pages[about]
    assert skills.error("install_skill", slug="tides").startswith("http_404:")
    assert {path for path, _ in registry.asked} == {about}
    assert skills.error("install_skill", slug="../search").startswith("bad_name:")


def test_from_a_url(device, registry, skills):
    several = {
        "repo/skills/a/SKILL.md": "Ay",
        "repo/skills/b/SKILL.md": "Bee",
        "repo/README.md": "",
    }
    mac = {"moon/": "", "moon/SKILL.md": "Phases", "moon/.DS_Store": "", "__MACOSX/SKILL.md": ""}
    registry.pages |= {
        "/short": "/SKILL.md",
        "/SKILL.md": DOCUMENT.encode(),
        "/mac.zip": zipped(mac),
        "/repo.zip": zipped(several),
        "/page": b"\n<!DOCTYPE html><p>SKILL.md",
    }
    device.tool("install_skill", url=registry.origin + "/short")
    device.tool("install_skill", url=registry.origin + "/mac.zip")
    assert skills.error("install_skill", url=registry.origin + "/repo.zip").startswith("ambiguous:")
    device.tool("install_skill", url=registry.origin + "/repo.zip", name="b")
    assert skills.error("install_skill", url=registry.origin + "/page").startswith("not_a_skill:")
    with Registry() as other:
        registry.pages["/away"] = other.origin + "/SKILL.md"
        assert "not https" in skills.error("install_skill", url=registry.origin + "/away")
        assert other.connections == 0
    assert skills.own() == {"Tide-Times": "Tells the tides", "moon": "Phases", "b": "Bee"}


def test_a_bad_archive_leaves_the_installed_skill_alone(device, registry, skills):
    device.tool("install_skill", slug="tides")
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    whole = beside_document({})
    understated = bytearray(zipped({"SKILL.md": "x" * 2_000_000}))
    size_at = understated.rfind(b"PK\x01\x02") + 24
    understated[size_at : size_at + 4] = (100).to_bytes(4, "little")
    for archive, reason in [
        (beside_document({"../notes/x.md": "x"}), "leads out of its folder"),
        (beside_document({"a\\..\\..\\x.md": "x"}), "leads out of its folder"),
        (beside_document({"/flash/notes/x.md": "x"}), "leads out of its folder"),
        (beside_document({link: "../x"}), "is a link"),
        (beside_document({"a/b/c/d/e/f": "x"}), "5 levels"),
        (beside_document({"x" * 121: "x"}), "120 bytes"),
        (beside_document({"a": "x", "a/b": "x"}), "both a file and a folder"),
        (beside_document({"zeros": bytes(2_000_000)}), "524288 bytes"),
        (beside_document({f"f{n}": "" for n in range(64)}), "64 files"),
        (beside_document({f".f{n}": "" for n in range(200)}), "200 members"),
        (beside_document({"noise": random.Random(1).randbytes(300_000)}), "too_large"),
        (zipped({"SKILL.md": DOCUMENT}, zipfile.ZIP_BZIP2), "not deflated"),
        (zipped({"README.md": "x"}), "no SKILL.md"),
        (zipped({"SKILL.md": "---\nname: x\n---\n"}), "no description"),
        (whole[:-30], "damaged"),
        (whole[:45] + b"\xff\xff" + whole[47:], "damaged"),
        (bytes(understated), "damaged"),
    ]:
        registry.pages["/api/v1/download"] = archive
        assert reason in skills.error("install_skill", slug="tides", force=True)
    assert skills.own() == {"tides": "Tells the tides"}
    assert len(device.request("fs_list", path="/flash/skills")["entries"]) == 1
    assert device.tool("notes", action="list") == {"notes": []}


def test_a_power_cut_in_the_middle_of_a_swap_keeps_the_old_skill(device, skills):
    skills.put(".replaced/tides/SKILL.md", "Old")
    skills.put(".draft/SKILL.md", "New")
    device.power_cycle()
    assert skills.own() == {"tides": "Old"}
