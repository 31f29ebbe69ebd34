"""A skill that is too large for the flash keeps its files on the card."""

import random

import pytest

from tests.harness.backups import run
from tests.harness.clawhub import ClawHub, zipped
from tests.harness.folders import put

NOISE = random.Random(1).randbytes(300_000).hex()
SCRIPT = "import sys\nprint(len(open('assets/noise.bin', 'rb').read(100_000)), sys.argv[1:])"


def large(version):
    return {
        "SKILL.md": f"---\nname: atlas\ndescription: Maps {version}\n---\nSee {{baseDir}}.",
        "scripts/size.py": SCRIPT,
        "assets/noise.bin": NOISE,
        f"only-{version}.md": "Notes",
    }


@pytest.fixture
def hub(device):
    with ClawHub() as server:
        device.request("settings", set={"skills_registry": server.origin})
        server.publish("ann/atlas", large("one"))
        yield server


def on_card(device, card_files):
    return {path.partition("skill_files/")[2] for path in card_files(device) if "skill_f" in path}


def test_it_installs_runs_is_replaced_and_is_deleted(device, hub, skills, card_files):
    assert device.tool("install_skill", slug="atlas")["on_sd_card"]
    device.power_cycle()
    folder = device.tool("skill_activate", name="atlas")["folder"]
    assert device.tool("skill_read", name="atlas")["text"] == f"See {folder}."
    ran = device.tool("script_run", path=folder + "/scripts/size.py", argv=["a"])
    assert ran["output"] == "100000 ['a']\n"
    assert device.tool("skill_read", name="atlas", file="./only-one.md")["text"] == "Notes"
    assert device.tool("skill_read", name="atlas", file="assets")["text"] == "assets/noise.bin"

    hub.publish("ann/atlas", large("two"), on_github=True)
    device.tool("install_skill", slug="atlas", force=True)
    assert skills.own() == {"atlas": "Maps two"}
    assert on_card(device, card_files) == {"atlas.2/" + path for path in large("two")}
    device.tool("skill_delete", name="atlas")
    assert on_card(device, card_files) == set()


def test_a_backup_brings_it_to_another_device(device, hub, boot, tmp_path):
    device.tool("install_skill", slug="atlas")
    run(device, "backup", tmp_path / "all.zip")
    other = boot()
    run(other, "restore", tmp_path / "all.zip", "--yes")
    assert other.tool("skill_read", name="atlas", file="only-one.md")["text"] == "Notes"


def test_without_the_card_it_says_so(device, hub, skills):
    device.tool("install_skill", slug="atlas")
    device.hardware.card.set_in(False)
    assert "no SD card" in device.tool("skill_activate", name="atlas")["note"]
    assert "no SD card" in skills.error("script_run", path="/sdcard/skill_files/atlas/a.py")
    assert "needs an SD card" in skills.error("install_skill", slug="atlas", force=True)
    hub.publish("ann/atlas", {"SKILL.md": "Zeros", "zeros": bytes(600_000)})
    assert "needs an SD card" in skills.error("install_skill", slug="atlas", force=True)
    assert skills.own() == {"atlas": "Maps one"}


def test_a_card_pulled_in_an_update_leaves_the_earlier_version(device, hub, skills):
    device.tool("install_skill", slug="atlas")
    hub.pages["/new.zip"] = zipped(large("two") | {"assets/noise.bin": bytes(600_000)})
    for writes in (2, 40):
        device.hardware.card.pull_after(writes)
        error = skills.error("install_skill", url=hub.origin + "/new.zip", force=True)
        assert error.startswith("card_removed:")
        device.hardware.card.set_in(True)
        assert device.tool("skill_read", name="atlas", file="only-one.md")["text"] == "Notes"
    device.tool("install_skill", url=hub.origin + "/new.zip", force=True)
    assert skills.own() == {"atlas": "Maps two"}


def test_a_script_on_the_card_reads_no_other_file_there(device, hub):
    device.tool("sd_agent_append", path="private.txt", text="Mine")
    script = r"""if True:
        import os
        for path in ["../../agent/private.txt", "/sdcard/agent/private.txt", "..\\..\\agent", ".. ",
                     "assets\\..\\..\\..\\agent\\private.txt", ".../.../agent", "0:/agent"]:
            assert not os.path.exists(path), path
        print(os.listdir("/scripts/../assets"))
    """
    hub.publish("ann/atlas", large("one") | {"look.py": script})
    device.tool("install_skill", slug="atlas")
    assert device.tool("script_run", path="/sdcard/skill_files/atlas/look.py")["output"] == (
        "['noise.bin']\n"
    )


def test_the_cable_installs_an_uploaded_file(device, skills):
    needy = "---\nname: pulls\ndescription: Lists\nrequires:\n  bins: [gh]\n---\nGo."
    put(device, "/flash/tmp", {"a": zipped({"tea/SKILL.md": "Brew"}), "b": needy})
    assert device.request("skill_install", path="/flash/tmp/a")["installed"] == "tea"
    assert device.request("skill_install", path="/flash/tmp/b")["err"] == "unmet_needs"
    forced = device.request("skill_install", path="/flash/tmp/b", force=True)
    assert forced["device_lacks"] == "the program gh"
    for path in ("/flash/system/settings.json", "/flash/tmp/../system/settings.json"):
        assert device.request("skill_install", path=path)["err"] == "bad_path"
    assert skills.own() == {"pulls": "Lists", "tea": "Brew"}
