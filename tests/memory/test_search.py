"""Ranking, and an index that follows the files."""

import base64

from tests.harness.model_server import say

FILLER = [f"Parcel {number} went to shelf {number % 7} " + "ab " * 40 for number in range(300)]


def test_words_match_in_their_other_forms(memory):
    wanted = {
        "running": "She ran along the river",
        "child's hobby": "The children have many hobbies",
        "CAFE": "Meet at the Café Zürich",
        "decorate": "Decorations are in the attic",
        "москва": "Он живёт: МОСКВА",
        "b12": "Vitamin Ｂ１２ daily",
    }
    memory.add(*wanted.values())
    assert {query: memory.search(query) for query in wanted} == {
        query: [entry] for query, entry in wanted.items()
    }


def test_chinese(memory):
    cat, city, sea = "我养了一只猫，名字叫咪咪。", "妹妹在上海工作", "海上有很多船"
    memory.add(cat, city, sea, "周五下午3点和Alice开会")
    assert memory.search("我的猫叫什么？") == [cat]
    assert memory.search("上海") == [city, sea]
    assert memory.search("alice") == memory.search("开会") == ["周五下午3点和Alice开会"]


def test_rare_words_and_more_words_rank_first(memory):
    memory.add("Blue teapot", "Blue car", "Blue door", "Green teapot", "Blue sky")
    assert memory.search("blue teapot", limit=2) == ["Blue teapot", "Green teapot"]


def test_an_answer_is_found_by_its_question(memory):
    memory.add(
        "Bo: Nice weather.", "Al: Which instrument do you play?", "Bo: The cello.", "Al: Wow"
    )
    assert memory.search("Bo's instrument", limit=1) == ["Bo: The cello."]


def test_a_question_of_when_prefers_an_entry_that_says_when(memory):
    memory.add("The boiler was serviced last spring", "The boiler is loud", "The door is blue")
    assert memory.search("When did we see to the boiler?")[0].endswith("last spring")


def test_notes_and_conversations_are_searched_until_they_are_deleted(device, model, memory):
    device.tool("notes", action="append", name="shopping", text="saffron")
    model.script(say("Filler sentence. " * 100 + "Lisbon has yellow trams."))
    device.ask("I fly to Portugal soon")
    assert memory.hits("shopping") == [{"text": "saffron", "source": "notes/shopping.md"}]
    trams = memory.hits("tram")[0]
    assert (trams["by"], trams["source"]) == ("assistant", "chats/1.jsonl")
    assert trams["text"].endswith("yellow trams.") and len(trams["text"]) <= 600
    assert memory.hits("portugal")[0]["by"] == "user"

    device.tool("notes", action="edit", name="shopping", text="paprika")  # Just as long.
    assert memory.search("paprika") == ["paprika"]
    device.tool("notes", action="delete", name="shopping")
    assert device.request("chat_session", op="delete", id=1)["ok"]
    assert memory.search("paprika saffron tram portugal") == []


def test_the_index_outlasts_a_restart_and_is_rebuilt_when_damaged(device, memory):
    memory.add("The first is an aardvark", *FILLER, "The last is a zebra")
    expected = ["The last is a zebra", "The first is an aardvark"]
    assert memory.search("aardvark zebra") == expected
    assert len(memory.names("daily")) == 2 and memory.names("index") == ["0000.bin"]
    device.power_cycle()
    assert memory.search("aardvark zebra") == expected
    assert not any("Rebuilding" in line for line in device.log)

    memory.write("index/0000.bin", base64.b64encode(bytes(999)).decode(), encoding="base64")
    device.power_cycle()
    assert memory.search("aardvark zebra") == expected
    device.request("fs_remove", path="/flash/memory/index/0000.bin")
    assert memory.search("aardvark zebra") == expected
    assert device.request("mem_reindex")["entries"] == len(FILLER) + 2
    assert memory.search("parcel 123", limit=1) == [FILLER[123]]


def write_unannounced(path, text):
    with open(path, "w") as file:
        file.write(text)


def test_an_edit_made_while_the_firmware_was_stopped(device, memory, micropython):
    memory.write(
        "MEMORY.md", "- Bins go out on Monday\n" + "".join(f"- {f}\n" for f in FILLER[:40])
    )
    memory.add(*FILLER[:255])
    assert memory.search("monday") == ["Bins go out on Monday"]
    edited = memory.read("MEMORY.md").replace("Monday", "Friday")
    device.power_off()
    micropython.flash = device.simulator.state.flash
    micropython(write_unannounced, "/flash/memory/MEMORY.md", edited)
    device.power_on()
    assert memory.search("friday") == ["Bins go out on Friday"]


def test_many_edits_do_not_fill_the_flash(memory):
    for edition in range(12):
        memory.write("MEMORY.md", "".join(f"- e{edition} n{line}\n" for line in range(400)))
        assert memory.search(f"e{edition} n7", limit=1) == [f"e{edition} n7"]
    assert len(memory.names("index")) <= 6
