"""Lists: the tool's `tick` and `remove`, and the Notes app."""

import pytest

from tests.harness.device import wait_for
from tests.harness.model_server import call, say

PATH = "/flash/notes/shopping.md"


def write(device, text):
    device.link.request("fs_write", path=PATH, text=text)


def stored(device):
    return device.link.request("fs_read", path=PATH)["text"]


def act(device, action, text):
    return device.call_tool("notes", action=action, name="Shopping", text=text)


def wait_for_note(device, text):
    wait_for(lambda: stored(device) == text)


def tick_and_add(notes):
    import asyncio

    from memory import lists

    async def changed(note):
        lines = await lists.parse(note)
        (await lists.find(lines, "ÉCLAIRS")).tick(True)
        lists.add(lines, " oat\nmilk ")
        return "\n".join([line.raw for line in lines])

    return [asyncio.run(changed(note)) for note in notes]


@pytest.mark.simulator_only
def test_a_list_keeps_its_style(micropython):
    cases = {
        "éclairs": "- [x] éclairs\n- [ ] oat milk",
        "# Éclairs\néclairs\ntea\n\n": "# Éclairs\n- [x] éclairs\ntea\noat milk\n\n",
        "* tea\n  * éclairs ": "* tea\n  * [x] éclairs\n* [ ] oat milk",
        "• éclairs\n• tea": "• [x] éclairs\n• tea\n• oat milk",
        "8. éclairs\n9) tea": "8. [x] éclairs\n9) tea\n10) oat milk",
        "[] éclairs\n- [X] Oat milk": "[x] éclairs\n- [ ] Oat milk",
        "2.5 kg éclairs\n[x](y)": "- [x] 2.5 kg éclairs\n[x](y)\noat milk",
    }
    assert micropython(tick_and_add, list(cases)) == list(cases.values())


def test_a_whole_item_wins_and_an_ambiguous_part_names_the_candidates(device):
    write(device, "\ufeffoat milk\r\nMilk\r\n- eggs\r\n- eggs\r\nsoy milk\r\n")
    assert act(device, "tick", "MILK")["result"] == {"ticked": "Milk", "note": "shopping.md"}
    assert act(device, "tick", "milk")["result"]["already"]
    for _ in range(2):
        act(device, "tick", "egg")
    assert stored(device) == "oat milk\n- [x] Milk\n- [x] eggs\n- [x] eggs\nsoy milk\n"
    assert act(device, "remove", "- [x] milk")["result"]["removed"] == "Milk"
    act(device, "untick", "eggs")
    act(device, "remove", "eggs")
    assert "2 items: “oat milk”, “soy milk”" in act(device, "remove", "milk")["err"]
    assert act(device, "tick", "ham")["err"].startswith("no_match")
    assert act(device, "remove", " ")["err"].startswith("bad_arguments")
    assert stored(device) == "oat milk\n- [x] eggs\nsoy milk\n"


def test_eggs_are_added_by_asking_and_ticked_on_the_screen(device, screen, model):
    device.configure_model(model.url)
    screen.open("Notes")
    screen.find("No notes yet")
    model.script(call("notes", action="append", name="shopping", text="eggs\nham\ntea"), say("Ok"))
    device.ask("Add eggs, ham and tea")
    screen.tap("Shopping")
    screen.tap("eggs")
    wait_for_note(device, "- [x] eggs\nham\ntea")

    tick, remove = (
        call("notes", action=action, name="shopping", text=text)
        for action, text in (("tick", "Tea"), ("remove", "ham"))
    )
    model.script(tick, tick, remove, say("Done"))
    device.ask("I have the tea, and want no ham")
    assert [each["text"] for each in device.request("chat_state")["receipts"]] == [
        "Ticked “tea” in the note “shopping”",
        "Removed “ham” from the note “shopping”",
    ]
    screen.wait_until_gone("ham")
    screen.keys("jam", "Enter")
    screen.find("jam")
    assert screen.findings() == []
    screen.tap("Clear ticked")
    wait_for_note(device, "- [ ] jam")
    screen.wait_until_gone("eggs")
    screen.tap("close")
    screen.find("Nothing on it")
    screen.tap("trash")
    screen.tap("Delete")
    screen.find("No notes yet")


def test_a_note_is_made_and_edited_while_the_agent_changes_it(device, screen):
    screen.open("Notes")
    screen.tap("New note")
    screen.keys("a/b", "Enter")
    screen.wait_for_text("A name has 1 to 64 bytes")
    screen.keys("", *["Backspace"] * 3)
    screen.keys("shopping", "Enter")
    screen.find("Nothing on it")
    act(device, "append", "eggs")
    screen.find("eggs")
    screen.tap("pencil")
    screen.tap("Return")
    screen.keys("tea")
    act(device, "append", "ham")
    screen.tap("Save")
    wait_for_note(device, "eggs\ntea\nham")

    screen.tap("pencil")
    screen.find("Save")
    screen.keys("s")
    act(device, "tick", "tea")
    screen.tap("Save")
    screen.wait_for_text("Both changes are here")
    screen.tap("Save")
    wait_for_note(device, "eggs\nhams\n- [x] tea\n")


def test_a_long_note_is_shown_and_edited_a_page_at_a_time(device, screen):
    items = [f"item {number}" for number in range(1500)]
    device.tool("notes", action="append", name="shopping", text="\n".join(items[:800]))
    device.tool("notes", action="append", name="shopping", text="\n".join(items[800:]))
    screen.open("Notes")
    screen.tap("Shopping")
    screen.find("Page 1 of 38")
    screen.tap("forward")
    screen.tap("item 41")
    wait_for(lambda: "[x]" in stored(device))
    assert sum(text.startswith("item") for text in screen.texts(all=True)) == 40
    screen.tap("pencil")
    screen.find("Save")
    screen.keys("!")
    screen.tap("Save")
    screen.find("Page 2 of 38")
    items[41], items[79] = "- [x] item 41", "item 79!"
    lines = device.request("note", op="read", name="shopping")["lines"]
    assert [text for _, _, text, _ in lines] == [item.removeprefix("- [x] ") for item in items]


def test_a_pinned_list_is_on_the_home_screen(device, screen):
    write(device, "eggs\n- [x] ham\ntea")
    screen.open("Notes")
    screen.tap("Shopping")
    screen.tap("pin")
    screen.home()
    screen.find("eggs")
    assert "ham" not in screen.texts()
    act(device, "tick", "eggs")
    screen.wait_until_gone("eggs")
    screen.tap("tea")
    screen.find("Clear ticked")
    screen.tap("tea")
    wait_for_note(device, "- [x] eggs\n- [x] ham\n- [x] tea")
    screen.home()
    screen.find("Shopping: all done")
    device.tool("notes", action="delete", name="shopping")
    screen.wait_until_gone("Shopping")
