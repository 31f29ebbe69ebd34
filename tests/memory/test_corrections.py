"""A correction or a deletion, made anywhere, holds everywhere."""

import json

import pytest

from tests.harness.lan import Lan
from tests.harness.model_server import call, say
from tests.memory.test_recall import ask_anew

LEARNT = "- Cat: Miso\n- Lives in Hamburg\n- Plays the oboe\n"
CORRECTED = "- Cat: Mochi\n- Plays the oboe\n"
QUESTION = "What is my cat's name, where do I live, and where does my sister live?"


def by_tool(device, memory):
    device.tool("memory", action="edit", old="Cat: Miso", text="Cat: Mochi")
    device.tool("memory", action="forget", text="Lives in Hamburg")


def by_transfer(device, memory):
    memory.write("MEMORY.md", CORRECTED)


def by_command(device, memory):
    device.request("memory_update", text=CORRECTED)


def by_web(device, memory):
    Lan(device).ok("PUT", "/api/files/content?path=/flash/memory/MEMORY.md", CORRECTED.encode())


def sent(device, model, text):
    model.script(say("Well."))
    device.ask(text)
    return json.dumps(model.requests[-1]["messages"])


@pytest.mark.parametrize("correct", [by_tool, by_transfer, by_command, by_web])
def test_no_later_request_carries_the_old_fact(device, model, memory, correct):
    model.script(call("memory", action="add", text="The user's cat is called Miso"))
    model.script(say("Miso is a fine name. Anything else?"))
    device.ask("My cat's name is Miso. I live in Hamburg. My sister lives in Bergen.")
    memory.add("The user lives in Hamburg")
    memory.write("superseded.md", "- Has a grey cat, Miso\n")
    memory.write("MEMORY.md", LEARNT)
    assert "Hamburg" in ask_anew(device, model, QUESTION)

    correct(device, memory)
    device.power_cycle()
    with_recall_lines = sent(device, model, "Go on")
    anew = ask_anew(device, model, QUESTION)
    device.request("chat_session", op="open", id=1)
    where_it_was_told = sent(device, model, QUESTION)
    model.script(say(CORRECTED + LEARNT))
    memory.add("Keeps bees")
    assert device.request("mem_consolidate")["ok"]
    consolidated = model.requests[-1].raw.decode() + memory.read("MEMORY.md")
    found = str(memory.search("cat miso live hamburg")) + str(device.request("memory_list"))
    audit = str(device.request("audit"))
    for seen in (with_recall_lines, anew, where_it_was_told, consolidated, found, audit):
        assert "Miso" not in seen and "Hamburg" not in seen
    assert "Mochi" in anew and "Bergen" in anew
    assert "Bergen" in where_it_was_told and "Anything else?" in where_it_was_told


def test_a_fact_can_be_told_again(device, model, memory):
    memory.add("Lives in Hamburg", "The locker code is 8841")
    device.request("memory_clear")
    sent(device, model, "I live in Hamburg again")
    assert "I live in Hamburg again" in sent(device, model, "Go on")
    memory.add("The locker code is 8841")
    model.script(say("- Locker code: 8841"))
    device.request("mem_consolidate")
    device.power_cycle()
    assert "Hamburg" in ask_anew(device, model, "Where do I live?")
    assert set(memory.search("8841")) == {"The locker code is 8841", "Locker code: 8841"}
    device.tool("memory", action="forget", text="Locker code: 8841")
    assert memory.search("8841") == []


def test_a_summary_and_the_next_one_leave_it_out(device, model, memory):
    def answer(request):
        summary = "The user lives in Hamburg. They count." if is_known else "They count."
        return say("Word " * 400 if "tools" in request else summary)

    def chat(said):
        start = len(model.requests)
        while all("tools" in each for each in model.requests[start:]):
            device.ask(said + " word" * 300)
        return b"".join(each.raw for each in model.requests[start:])

    device.configure_model(model.url, context_tokens=8192)
    model.always(answer)
    memory.write("USER.md", "Lives in Hamburg")
    is_known = True
    assert b"They count" in chat("I live in Hamburg.")
    memory.write("USER.md", "")
    is_known = False
    after = chat("Count.")
    assert b"They count" in after and b"Hamburg" not in after


async def shown_after(cases):
    from memory import editing, identity
    from memory.search.forgotten import FORGOTTEN
    from system import files

    shown = []
    for before, after, text, is_entry in cases:
        files.remove_tree(identity.FOLDER)
        FORGOTTEN.__init__()
        await editing.write(identity.MEMORY, before)
        await editing.write(identity.MEMORY, after)
        shown.append(FORGOTTEN.without(text, is_entry))
    return shown


def test_copies_are_hidden_and_other_facts_are_not(micropython):
    copies = [
        ("Ada, lives in Ulm, no nuts", "Ada, no nuts", "I live in Ulm by the river with a dog", 0),
        ("Is vegetarian", "Is not vegetarian", "I am vegetarian", 0),
        ("Yoga is on Monday", "Yoga is on Friday", "Has yoga on Mondays", 1),
        ("Живе в Києві", "", "Я ЖИВЕ В КИЄВІ", 0),
        ("我的猫叫咪咪", "", "用户的猫叫咪咪。", 1),
    ]
    others = [
        ("Son is allergic to nuts", "", "Daughter is allergic to nuts", 1),
        ("Son is allergic to nuts", "", "The user is allergic to nuts", 1),
        ("Lives in Ulm", "", "My sister lives in Ulm", 0),
        ("Lives in Ulm\nAnna lives in Ulm", "Anna lives in Ulm", "Anna lives in Ulm", 1),
        ("Yoga costs ten euros", "", "Judo costs ten euros", 1),
        ("Yoga is on Monday", "Yoga is on Friday", "Piano is on Monday", 0),
        ("Is vegetarian", "Is not vegetarian", "Is not vegetarian", 1),
        ("Likes tea", "Likes tea and figs", "I like tea", 0),
        ("Likes tea\nThe user likes tea", "Likes tea", "I like tea", 0),
        ("# Food\nTea\nFigs", "Figs", "No sugar or milk in tea", 1),
        ("A cat\nA dog", "* a dog.\n* a cat.", "I have a cat", 0),
    ]
    expected = [""] * len(copies) + [case[2] for case in others]
    assert micropython(shown_after, copies + others) == expected


async def forget_many():
    from memory import editing, identity

    await editing.write(identity.MEMORY, "".join(f"- Box{n}x has key{n}x\n" for n in range(300)))
    await editing.write(identity.MEMORY, "")


def count_hidden():
    from memory.search.forgotten import FORGOTTEN

    return sum(FORGOTTEN.hides(f"My box{n}x has key{n}x") for n in range(400))


def test_no_forgotten_fact_lapses(micropython):
    micropython(forget_many)
    assert micropython(count_hidden) == 300


def test_clearing_away_a_daily_note_keeps_what_was_learnt(device, memory):
    day = "daily/2096-03-14.md"  # One of a past month could be joined to it at any moment.
    memory.write(day, "- The user plays the oboe well\n")
    memory.write("MEMORY.md", "- Plays the oboe\n")
    device.request("fs_remove", path="/flash/memory/" + day)
    assert memory.search("oboe") == ["Plays the oboe"]


def test_the_owner_is_told_if_about_you_still_says_it(screen, memory):
    memory.write("USER.md", "- Lives in Hamburg\n")
    memory.write("MEMORY.md", LEARNT)
    memory.write("MEMORY.md", CORRECTED)
    screen.wait_for_text("About you still says “Lives in Hamburg”")
    memory.write("USER.md", "")
    screen.wait_until_gone("About you still says")
