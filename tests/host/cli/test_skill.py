"""`tabclaw skill`."""

import random

from tests.harness.clawhub import ClawHub
from tests.harness.packages import stored, write_folder, zipped
from tests.harness.raw_server import RawServer, answer

NEEDY = "---\nname: brew\ndescription: Tea\nos: [linux]\n---\nBoil the water."


def own(kit):
    return [each["name"] for each in kit.json("skill", "list")["skills"] if not each["built_in"]]


def test_a_skill_is_written_pushed_changed_and_removed(device, kit, tmp_path):
    kit("skill", "new", "split-bill")
    assert "File exists" in kit.failure("skill", "new", "split-bill")
    folder = write_folder(tmp_path / "split-bill", {"scripts/old.py": b"print(1)", ".env": b"A=1"})
    assert kit("skill", "push", folder).out == "Installed split-bill\n"
    assert "step by step" in kit("skill", "show", "split-bill").out
    assert "split-bill\n    Say here when" in kit("skill", "list").out

    (folder / "scripts/old.py").rename(folder / "scripts/new.py")
    assert "there is a skill" in kit.failure("skill", "install", folder)
    kit("skill", "push", folder)
    kept = {path for path in stored(device, "/flash/skills/split-bill") if path[0] != "."}
    assert (kept, stored(device, "/flash/tmp")) == ({"SKILL.md", "scripts/new.py"}, {})

    assert "SKILL.md" in kit.failure("skill", "push", folder / "scripts")
    assert "built in" in kit.failure("skill", "rm", "schedules")
    assert kit.json("skill", "rm", "split-bill/") == {"deleted": "split-bill"}
    assert own(kit) == []


def test_a_large_one_goes_to_the_card_and_says_what_cannot_run(device, kit, tmp_path):
    files = {"SKILL.md": b"Draw a chart.", "scripts/plot.py": b"import matplotlib\n"}
    files["font.bin"] = random.Random(1).randbytes(600_000)
    told = kit("skill", "push", write_folder(tmp_path / "charts", files))
    assert told.out == "Installed charts on the SD card\n"
    assert "scripts/plot.py: " in told.err and "matplotlib" in told.err
    assert stored(device, "/sdcard/agent") == {}


def test_one_from_an_address_or_a_download_is_installed(kit, tmp_path):
    with RawServer(*[answer(NEEDY)] * 3) as server:
        install = ("skill", "install", server.origin + "/SKILL.md")
        assert "--force installs it anyway" in kit.failure(*install)
        assert "It may not work" in kit(*install, "--force").err
    (tmp_path / "SKILL (1).md").write_text(
        NEEDY.replace("brew", "steep"), "utf-8-sig", newline="\r\n"
    )
    kit("skill", "push", "SKILL (1).md")
    (tmp_path / "tea (1).zip").write_bytes(zipped(("tea/SKILL.md", "Pour the tea.")))
    kit("skill", "install", "tea (1).zip")
    assert own(kit) == ["brew", "steep", "tea"]


def test_one_from_the_registry_is_installed_by_its_name(device, kit):
    with ClawHub() as registry:
        device.request("settings", set={"skills_registry": registry.origin})
        registry.publish("ann/tides", {"SKILL.md": "Look at the sea.", "run.sh": "curl sea"})
        registry.publish("ann/brew", {"SKILL.md": NEEDY})
        told = kit("skill", "install", "tides")
        assert told.out == "Installed tides\n" and "run.sh: " in told.err
        assert "--force" in kit.failure("skill", "install", "@ann/tides")
        assert "--force installs it anyway" in kit.failure("skill", "install", "@ann/brew")
        kit("skill", "install", "@ann/brew", "--force")
        registry.publish("bo/tides", {"SKILL.md": "Look at the moon."})
        assert "@bo/tides" in kit.failure("skill", "install", "tides", "--name", "moon")
        kit("skill", "install", "@bo/tides", "--name", "moon")
        registry.listings["bo", "tides"].moderation = {"isSuspicious": True}
        assert "--force" in kit.failure("skill", "install", "@bo/tides", "--name", "other")
        assert "not found" in kit.failure("skill", "install", "tide")
    assert own(kit) == ["brew", "moon", "tides"]
