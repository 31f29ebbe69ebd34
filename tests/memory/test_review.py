"""The Memory app shows every entry, and corrects or forgets one."""

from tests.harness.model_server import call, say


def listed(device, **fields):
    reply = device.request("memory_entries", **fields)
    more = listed(device, **fields | {"from": reply["next"]}) if reply["next"] else []
    return reply["entries"] + more


def test_what_it_was_asked_to_remember_is_corrected_and_forgotten(device, screen, model, memory):
    screen.open("Files")
    screen.tap("Memory")
    screen.find("Nothing yet")
    model.script(call("memory", action="add", text="The cat is called Miso"), say("Noted"))
    device.ask("Remember that my cat is called Miso")
    screen.find("From your chat")
    assert screen.findings() == []
    screen.tap("The cat is called Miso")
    screen.find("Save")
    screen.keys("", *["Backspace"] * 3)
    screen.keys("ochi")
    screen.tap("Save")
    screen.find("Corrected by you")
    assert memory.search("cat Miso")[0] == "The cat is called Mochi"
    assert "Miso" not in str(memory.search("cat Miso"))
    screen.tap("The cat is called Mochi")
    screen.tap("Forget")
    screen.find("Keep")
    screen.tap("Forget")
    screen.find("Nothing yet")
    assert memory.search("Mochi") == []


def test_every_file_is_listed_and_changed(device, screen, memory):
    parcels = [f"Parcel p{number} came" for number in range(45)]
    memory.write("USER.md", "\ufeff# Me\r\n- Vegetarian\r\nKeeps bees\r\n")
    memory.write("MEMORY.md", "- Plays the oboe\n")
    memory.write("superseded.md", "- Had a red bicycle\n")
    memory.write("daily/2026-02.md", "## 2026-02-14.md\n- " + "\n- ".join(parcels))
    memory.write("daily/2096-03-14.md", "- Plays the oboe\n")  # Too new to be joined to its month.
    entries = listed(device)
    assert [(each["group"], each["text"]) for each in entries] == [
        ("About you", "Vegetarian"),
        ("About you", "Keeps bees"),
        ("Noted 2096-03-14", "Plays the oboe"),
        ("Long-term", "Plays the oboe"),
        ("No longer in long-term memory", "Had a red bicycle"),
        *[("Noted 2026-02-14", parcel) for parcel in reversed(parcels)],
    ]

    device.request("memory_entries", op="correct", entry=entries[0]["entry"], text="Vegan")
    for entry in (entries[1], entries[3], entries[-1]):
        assert device.request("memory_entries", op="forget", entry=entry["entry"])["ok"]
    about = device.link.request("fs_read", path="/flash/memory/USER.md")["text"]
    assert about == "\ufeff# Me\r\n- Vegan\r\n"
    assert listed(device, query="OBOE") == listed(device, query="p0") == []
    for gone in (entries[3]["entry"], "/flash/memory/SOUL.md:1", ""):
        assert device.request("memory_entries", op="forget", entry=gone)["err"] == "changed"

    screen.open("Memory")
    screen.find("Vegan")
    screen.scroll_to("More")
    screen.tap("More")
    screen.find("Parcel p25 came")
    screen.keys("p7")
    screen.find("Parcel p7 came")
