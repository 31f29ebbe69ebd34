"""Adding, editing and forgetting, and the files that hold the entries."""

import base64
import re

from tests.harness.model_server import call, say

AWKWARD = [
    "  walrus with spaces around  ",
    "- narwhal as a bullet",
    "# beluga as a heading",
    "orca on\n\n  three\n- lines\n",
    'manatee "quoted" \\ 🐋 海牛',
    "dugong " + "long " * 800,
]


def test_a_hit_is_one_entry_as_it_was_added(device, memory):
    memory.add(*AWKWARD)
    device.power_cycle()
    for entry in AWKWARD:
        assert memory.search(re.search("[a-z]+", entry)[0]) == [entry]


def test_entries_go_into_a_readable_daily_note(device, memory):
    memory.add("The cat is called Miso", "Tea:\nno sugar")
    (name,) = memory.names("daily")
    assert re.fullmatch(r"20\d\d-\d\d-\d\d\.md", name)
    assert memory.read("daily/" + name) == "- The cat is called Miso\n- Tea:\n  no sugar\n"
    assert memory.hits("cats")[0]["source"] == "memory/daily/" + name


def test_edit_and_forget(device, memory):
    memory.add("Yoga is on Monday", "The spare key is under the pot", "Yoga costs ten euros")
    assert memory.error(action="edit", old="Yoga", text="Judo").startswith("ambiguous:")
    assert memory.error(action="forget", text="safe").startswith("no_match:")
    edited = device.tool("memory", action="edit", old="Monday", text="Friday")
    assert edited == {"edited": "Yoga is on Friday"}
    forgot = device.tool("memory", action="forget", text="spare key")
    assert forgot == {"forgot": "The spare key is under the pot"}
    for _ in range(2):
        assert memory.search("friday") == ["Yoga is on Friday"]
        assert memory.search("monday key") == []
        device.power_cycle()
    (name,) = memory.names("daily")
    assert memory.read("daily/" + name) == "- Yoga is on Friday\n- Yoga costs ten euros\n"


def test_the_model_forgets_only_with_approval(device, model, memory):
    memory.add("The gate code is 4711")
    model.script(call("memory", action="forget", text="gate code"), say("I may not."))
    request = device.submit("Go on")
    approval = device.wait_for_state(state="waiting_user")["approval"]
    assert "gate code" in approval["summary"]
    device.request("approval", id=approval["id"], allow=False)
    device.finish(request)
    assert memory.search("4711") == ["The gate code is 4711"]


def test_bad_arguments_say_what_is_wrong(memory):
    assert "empty" in memory.error(action="add", text=" \n")
    assert "4096 bytes" in memory.error(action="add", text="x" * 4097)
    assert "needs query" in memory.error(action="search")
    assert "at most 50" in memory.error(action="search", query="a", limit=51)
    assert memory.error(action="forget", text="").startswith("bad_arguments:")
    assert memory.search("") == memory.search("the of ?") == []


def test_a_file_saved_on_windows(device, memory):
    saved = (
        "\ufeff* Bike: a red Brompton\r\n  with a bell\r\n\r\n## Food\r\nNo peanuts\r\n".encode()
    )
    saved += b"+ Likes figs"
    memory.write("MEMORY.md", base64.b64encode(saved).decode(), encoding="base64")
    assert memory.search("brompton") == ["Bike: a red Brompton\nwith a bell"]
    assert memory.search("peanut")[0] == "No peanuts"
    assert memory.search("fig") == ["Likes figs"]
    device.tool("memory", action="forget", text="No peanuts")
    stored = device.request("fs_read", path="/flash/memory/MEMORY.md", encoding="base64")["text"]
    assert base64.b64decode(stored) == saved.replace(b"No peanuts\r\n", b"")


def test_a_bare_cr_ends_a_line(device, memory):
    memory.write("MEMORY.md", "- Bike: a Brompton\r  with a bell\rNo peanuts\r- Likes figs\r")
    assert memory.search("brompton")[0] == "Bike: a Brompton\nwith a bell"
    device.tool("memory", action="forget", text="No peanuts")
    assert memory.search("fig")[0] == "Likes figs"
    memory.add("Tea\rwith milk")
    assert memory.search("milk") == ["Tea\nwith milk"]


def test_memory_update_writes_each_identity_note(device, memory):
    assert device.request("memory_update", text="- Plays the oboe")["ok"]
    assert device.request("memory_update", text="- Keeps bees", append=True)["ok"]
    assert device.request("memory_update", note="user", text="I am Ada.")["ok"]
    assert memory.read("MEMORY.md") == "- Plays the oboe\n- Keeps bees"
    assert memory.search("bee") == ["Keeps bees"]
    refused = device.request("memory_update", note="user", text="x" * 2049)
    assert "holds 2048 bytes" in refused["detail"]
    assert memory.read("USER.md") == "I am Ada."
