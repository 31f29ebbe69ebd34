"""Soul, About you and Memory are used whole, or the owner is told why not."""

import base64

ALLERGY = "Café au lait.\nAllergic to peanuts.\n"


def test_what_cannot_be_used_is_refused(device, memory):
    memory.write("USER.md", "I am Ada.")
    for name, data, cause in [
        ("USER.md", b"x" * 2100, "USER.md holds 2048 bytes, and this is 2100"),
        ("SOUL.md", b"Hi\n" + ALLERGY.encode("cp1252"), "SOUL.md is not UTF-8, at line 2"),
        ("MEMORY.md", "Tea".encode("utf-16-le"), "MEMORY.md has a NUL byte, at line 1"),
        ("daily/old.md", ALLERGY.encode("cp1252"), "old.md is not UTF-8, at line 1"),
    ]:
        text, path = base64.b64encode(data).decode(), "/flash/memory/" + name
        refusal = device.request("fs_write", path=path, text=text, encoding="base64")
        assert cause in refusal["detail"]
    assert memory.read("USER.md") == "I am Ada."
    memory.write("USER.md", "\ufeff" + "x\r\n" * 1024)  # Neither the BOM nor a CR counts.


def left_by_an_earlier_release(stored):
    from agent.instructions import system_prompt
    from firmware.features.memory.recall import Recall
    from firmware.features.memory.upkeep import Warnings
    from system import files

    class Banners(dict):
        def error(self, text, key):
            self[key] = text

        def clear(self, key):
            self.pop(key, None)

    files.make_folders("/flash/memory")
    for name, data in stored.items():
        files.write_atomic("/flash/memory/" + name, bytes.fromhex(data))
    banners = Banners()
    warnings = Warnings(banners)
    files.watch(warnings.notice)
    warnings.show()
    shown, prompt = sorted(banners.values()), Recall(None, None).instructions(None)
    files.remove("/flash/memory/SOUL.md")
    return shown, system_prompt("", [prompt]), len(banners)


def test_what_is_stored_already_is_used_whole_or_reported(micropython):
    stored = {
        "USER.md": ("word " * 420 + ALLERGY).encode(),
        "SOUL.md": b"x" * 9600,
        "MEMORY.md": ALLERGY.encode("cp1252"),
    }
    given = {name: data.hex() for name, data in stored.items()}
    shown, prompt, left = micropython(left_by_an_earlier_release, given)
    assert shown == [
        "MEMORY.md is not UTF-8, at line 1. Save it as UTF-8. "
        "Until then, the agent goes without part of Memory.",
        "SOUL.md holds 2048 bytes, and this is 9600. Shorten it. "
        "Until then, the agent goes without Soul.",
    ]
    assert prompt.endswith(ALLERGY.strip()) and left == 1
