"""Against a ClawHub of our own, on loopback."""

import json
import zipfile

import pytest

from tests.harness.clawhub import COMMIT, ClawHub, zipped
from tests.harness.model_server import call, say

DOCUMENT = "---\nname: Tide Times\ndescription: Tells the tides\n---\nLook at the sea."


def beside_document(members):
    return zipped({"SKILL.md": DOCUMENT} | members)


@pytest.fixture
def registry(device):
    with ClawHub() as server:
        values = device.request("settings", set={"skills_registry": server.origin + "/"})["values"]
        assert values["skills_registry"].startswith(server.origin)
        server.publish("ann/tides", {"SKILL.md": DOCUMENT, "scripts/main.py": "print(1)\n" * 999})
        yield server


def test_search(device, registry, skills):
    registry.publish("bo.b/tides", {"SKILL.md": DOCUMENT}, on_github=True)
    assert device.tool("find_skills", query="潮 & tide=#1")["results"] == [
        {"slug": "@ann/tides", "summary": "About tides", "version": "1.2.0"},
        {"slug": "@bo.b/tides", "summary": "About tides", "version": ""},
    ]
    assert registry.asked == [("/api/v1/search", {"q": "潮 & tide=#1", "limit": "5"})]
    odd = [{"slug": "mute"}, 7, {"slug": "../x", "summary": "Up"}]
    registry.pages["/api/v1/search"] = {"results": odd}
    assert device.tool("find_skills", query="x")["results"] == []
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
    assert registry.asked[-1] == ("/api/v1/download", {"slug": "tides", "version": "1.2.0"})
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
    listing = registry.listings["ann", "tides"]
    listing.moderation = {"isMalwareBlocked": True}
    assert skills.error("install_skill", slug="tides", force=True).startswith("malware:")
    listing.moderation = {"isSuspicious": True}
    assert skills.error("install_skill", slug="tides").startswith("suspicious:")
    missing = skills.error("install_skill", slug="@bob/tides")
    assert missing.startswith("http_404:") and "Skill not found" in missing
    assert {path for path, _ in registry.asked} == {"/api/v1/skills/tides"}
    listing.moderation, listing.is_pending = None, True
    assert "try again in a few minutes" in skills.error("install_skill", slug="tides")
    assert skills.error("install_skill", slug="a/../search").startswith("bad_name:")


def test_two_owners_share_a_name(device, registry, skills):
    registry.publish("bob/tides", {"SKILL.md": "Bob's tides"})
    error = skills.error("install_skill", slug="tides")
    assert error.startswith("ambiguous:") and "@ann/tides, @bob/tides" in error
    ann, bob = device.tool("find_skills", query="tides")["results"]
    device.tool("install_skill", slug=bob["slug"], url="", name="")
    assert skills.error("install_skill", slug=ann["slug"]).startswith("exists:")
    device.tool("install_skill", slug=ann["slug"], name="sea")
    assert skills.own() == {"tides": "Bob's tides", "sea": "Tells the tides"}


def test_a_skill_on_github_takes_the_place_of_its_saved_pointer(device, registry, skills):
    members = {"SKILL.md": "Phases", "notes/a #1.md": "Wax", ".gitignore": "", "empty": ""}
    registry.publish("ann/moon", members, on_github=True)
    skills.put("moon/SKILL.md", json.dumps(registry.pointer("ann", "moon")))
    assert "only a pointer to GitHub; install it again" in skills.own()["moon"]
    device.tool("install_skill", slug="@ann/moon", force=True)
    activated = device.tool("skill_activate", name="moon")
    assert activated["instructions"] == "Phases"
    assert sorted(activated["files"]) == ["SKILL.md", "empty", "notes/a #1.md"]
    assert device.tool("skill_read", name="moon", file="notes/a #1.md") == {"text": "Wax"}


def test_a_bad_pointer_or_folder_installs_nothing(registry, skills):
    registry.publish("ann/moon", {"SKILL.md": "Phases"}, on_github=True)
    pointer, contents = registry.pointer("ann", "moon"), "/repos/ann/all/contents/skills/moon"
    download, raw = "/api/v1/download", f"/raw/ann/all/{COMMIT}/skills/moon/SKILL.md"
    entry = {"name": "SKILL.md", "type": "file", "size": 6, "download_url": registry.origin + raw}
    with ClawHub() as other, ClawHub(tls=True) as secure:
        for path, page, reason in [
            (download, pointer | {"archiveUrl": other.origin}, "not the registry or GitHub"),
            (contents, [entry | {"download_url": other.origin}], "not the registry or GitHub"),
            (raw, secure.origin + raw, "not the registry or GitHub"),
            (download, pointer | {"commit": "main"}, "no commit"),
            (download, pointer | {"path": "../x"}, "leads out"),
            (download, pointer | {"path": "gone"}, "Not Found"),
            (download, {"sourceRef": "elsewhere"}, "bad_registry"),
            (download, b"<div>Sign in</div>", "bad_registry"),
            (contents, [entry | {"name": "../x"}], "leads out"),
            (contents, [entry | {"type": "symlink"}], "is a link"),
            (contents, [entry | {"size": 20_000_000}], "16777216 bytes"),
            (contents, [entry | {"size": 5}], "too long"),
            (contents, [entry | {"size": 7}], "cut short"),
            (contents, [entry | {"name": "README.md"}], "no SKILL.md"),
        ]:
            registry.pages = {path: page}
            assert reason in skills.error("install_skill", slug="moon")
        assert other.connections == secure.connections == 0
    assert skills.own() == {}


def test_needs_are_shown_before_the_approval_that_installs(device, model, registry, skills):
    head = 'metadata: {"openclaw": {"os": ["linux"], "requires": {"bins": ["gh"]}}}'
    registry.publish("ann/pulls", {"SKILL.md": DOCUMENT.replace("\n---", f"\n{head}\n---")})
    needs = "the program gh; the system linux"
    for arguments in ({}, {"force": True}, {"despite": "nothing much"}):
        error = skills.error("install_skill", slug="pulls", **arguments)
        assert error.startswith("unmet_needs:") and f'despite: "{needs}"' in error
    assert skills.own() == {}

    model.script(call("install_skill", slug="pulls", despite=needs), say("Done."))
    request = device.submit("Get it anyway")
    approval = device.wait_for_state(state="waiting_user")["approval"]
    assert f"this device lacks {needs}." in approval["summary"]
    assert approval["grant"].endswith("despite its needs")
    device.request("approval", id=approval["id"], allow=True)
    device.finish(request)
    assert device.tool("skill_list")["skills"][-1]["device_lacks"] == needs
    assert device.request("skills")["skills"][0]["device_lacks"] == needs
    assert device.tool("skill_activate", name="pulls")["device_lacks"] == needs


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
        "/page": b"<div>Sign in</div>",
        "/data": {"error": "Sign in"},
    }
    device.tool("install_skill", url=registry.origin + "/short")
    device.tool("install_skill", url=registry.origin + "/mac.zip")
    assert skills.error("install_skill", url=registry.origin + "/repo.zip").startswith("ambiguous:")
    device.tool("install_skill", url=registry.origin + "/repo.zip", name="b")
    assert skills.error("install_skill", url=registry.origin + "/page").startswith("not_a_skill:")
    assert "is JSON" in skills.error("install_skill", url=registry.origin + "/data", name="d")
    with ClawHub() as other:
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
        (beside_document({"a/b/c/d/e/f/g/h/i": "x"}), "8 levels"),
        (beside_document({"x" * 121: "x"}), "120 bytes"),
        (beside_document({"a": "x", "a/b": "x"}), "both a file and a folder"),
        (beside_document({"zeros": bytes(17_000_000)}), "16777216 bytes"),
        (beside_document({f"f{n}": "" for n in range(300)}), "300 files"),
        (beside_document({f".f{n}": "" for n in range(1000)}), "1000 members"),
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
