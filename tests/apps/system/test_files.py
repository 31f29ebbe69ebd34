"""Files, by touch."""

import pytest
from PIL import Image

from tests.harness.media import jpeg

TEXT = "Café list\nMilk\n"


def icons(screen):
    return {widget.get("icon") for widget in screen.tree()["widgets"]}


def rename(screen, name):
    screen.find("Save")
    typed = next(w for w in screen.tree()["widgets"] if w["type"] == "textarea").get("text", "")
    screen.keys("", *["Backspace"] * len(typed))
    screen.keys(name, "Enter")


def test_a_folder_is_sorted_and_hides_what_is_not_the_users(opened):
    names = ["b.txt", "C.txt", "a.txt", "zoo/x.txt", ".secret", "Thumbs.db", "d.txt.tmp~"]
    screen = opened({"agent/" + name: b"12345" for name in names}, "Files", "Agent")
    screen.find("zoo")
    shown = screen.texts()
    listed = shown[shown.index("zoo") :]
    assert listed == ["zoo", "Folder", "a.txt", "5 bytes", "b.txt", "5 bytes", "C.txt", "5 bytes"]
    assert not {"pencil", "trash"} & icons(screen), "a root cannot be renamed or deleted"
    assert screen.findings() == []


def test_previews(opened):
    previews = {
        "clean.txt": (TEXT.encode(), TEXT.strip()),
        "windows.TXT": (TEXT.replace("\n", "\r\n").encode("utf-8-sig"), TEXT.strip()),
        "long.md": (b"x" + "é".encode() * 3000, "The first 4 KB of 5.9 KB"),
        "empty.csv": (b"", "Empty file"),
        "utf16.txt": (TEXT.encode("utf-16"), "not UTF-8 text"),
        "huge.jpg": (b"\xff\xd8\xff" + bytes(2 * 1024 * 1024), "over 2 MB"),
        "false.jpg": (b"GIF89a", "not a JPEG"),
    }
    contents = {"media/" + name: data for name, (data, _) in previews.items()}
    contents["media/red.JPEG"] = jpeg(Image.new("RGB", (1600, 400), "red"))
    screen = opened(contents, "Files", "Media")
    for name, (_, expected) in previews.items():
        screen.tap(name)
        screen.wait_for_text(expected)
        assert screen.findings() == []
        screen.tap("back")
    screen.tap("red.JPEG")
    screen.wait_until_gone("Opening")
    picture = screen.image(scale=4)
    is_red = [
        picture.getpixel((90, y))[0] > 240 > picture.getpixel((90, y))[1] for y in range(50, 280)
    ]
    assert sum(is_red) == 180 // 4, "fitted to 720 x 180"


def test_rename_keeps_to_the_policy_and_replaces_nothing(opened, card_files):
    screen = opened({"agent/a.txt": b"A", "agent/b.txt": b"B"}, "Files", "Agent", "a.txt", "pencil")
    for name, reason in (
        ("B", "name is taken"),
        ("../a", "slash"),
        (".a", "start with a dot"),
        ("a:b", "cannot hold any of"),
        ("a" * 252, "at most 255"),
        ("con", "Windows"),
        ("  ", "Type a name"),
    ):
        rename(screen, name)
        screen.wait_for_text(reason)
    rename(screen, "A")
    screen.tap("A.txt")
    screen.tap("pencil")
    rename(screen, "Plán 2.TXT")
    screen.find("Plán 2.txt")
    expected = {"/sdcard/agent/Plán 2.txt": b"A", "/sdcard/agent/b.txt": b"B"}
    assert card_files(screen.device) == expected


def test_delete_asks_first_and_takes_a_folder_whole(opened, card_files):
    inner = ["trip/.DS_Store", "trip/café.txt", "trip/day 1/notes.txt", "a.txt", "b.txt"]
    screen = opened({"media/" + name: b"x" for name in inner}, "Files", "Media", "a.txt", "trash")
    screen.tap("Keep")
    screen.tap("trash")
    screen.tap("Delete")
    screen.find("b.txt")
    screen.wait_until_gone("a.txt")
    screen.tap("trip")
    screen.tap("café.txt")
    screen.find("x")
    screen.tap("back")
    screen.find("day 1")
    screen.tap("trash")
    screen.wait_for_text("trip and all that is in it")
    screen.tap("Delete")
    screen.find("b.txt")
    screen.wait_until_gone("trip")
    assert list(card_files(screen.device)) == ["/sdcard/media/b.txt"]


def test_a_question_about_one_card_is_dropped_with_it(opened, card_files):
    screen = opened({"agent/a.txt": b"A"}, "Files", "Agent", "a.txt", "trash")
    slot, delete = screen.device.hardware.card, screen.find("Delete")
    slot.set_in(False)
    slot.set_in(True)
    screen.tap_at(delete["x"], delete["y"])
    screen.find("Agent")
    screen.find("a.txt")
    assert card_files(screen.device) == {"/sdcard/agent/a.txt": b"A"}
    slot.set_in(False)
    screen.find("No SD card")
    assert screen.findings() == []
    screen.tap("back")
    screen.find("SD card · No card")
    slot.set_in(True)
    screen.wait_for_text("MB free of")


def test_a_long_folder_scrolls_and_is_searched_with_a_screenful_of_widgets(opened):
    contents = {f"agent/{n * 7 % 300:03}.txt": b"Number %d" % (n * 7 % 300) for n in range(300)}
    screen = opened(contents, "Files", "Agent")
    screen.find("000.txt")
    widgets = screen.tree(all=True)["widget_count"]
    screen.scroll_to("020.txt")
    names = [(w["y"], w["text"]) for w in screen.tree()["widgets"] if ".txt" in w.get("text", "")]
    numbers = [int(name[:3]) for _, name in sorted(names)]
    assert numbers == list(range(numbers[0], numbers[0] + len(numbers))) and len(numbers) >= 8
    assert screen.tree(all=True)["widget_count"] == widgets < 260  # With the kept launcher.
    screen.keys("299")
    screen.tap("299.txt")
    screen.find("Number 299")
    screen.tap("back")
    screen.keys("x")
    screen.find("No name has that in it.")


@pytest.fixture
def editor(screen):
    screen.open("Files")
    screen.tap("About you")
    screen.find("Nothing yet")
    screen.tap("Edit")
    screen.find("Save")
    return screen


def test_a_note_is_edited_and_an_unsaved_edit_waits(editor):
    editor.type("I")
    editor.tap("Return")
    editor.keys("keep bees")
    editor.find("11 of 2,048 bytes")
    editor.open("Files")
    editor.tap("About you")
    editor.tap("Go on editing")
    editor.tap("Save")
    editor.find("Edit")
    editor.wait_for_text("keep bees")
    stored = editor.device.link.request("fs_read", path="/flash/memory/USER.md")
    assert stored["text"] == "I\nkeep bees"


def test_a_note_that_is_too_long_or_changed_meanwhile_is_not_saved_unasked(editor):
    editor.keys("é" * 1025)
    editor.find("2,050 of 2,048 bytes")
    editor.tap("Save")
    editor.wait_for_text("holds 2048 bytes")
    editor.keys("", "Backspace")
    editor.find("2,048 of 2,048 bytes")
    editor.device.link.request("fs_write", path="/flash/memory/USER.md", text="From elsewhere")
    editor.tap("Save")
    editor.wait_for_text("changed meanwhile")
    editor.tap("Discard")
    editor.wait_for_text("From elsewhere")
    editor.find("Edit")


def test_saving_keeps_what_was_added_meanwhile_and_the_line_ends(editor):
    link, path = editor.device.link, "/flash/memory/USER.md"
    editor.keys("I keep bees")
    link.request("fs_write", path=path, text="\ufeffNo peanuts\r\n")
    editor.tap("Save")
    editor.wait_for_text("Both changes are here")
    editor.tap("Save")
    editor.find("Edit")
    assert link.request("fs_read", path=path)["text"] == "\ufeffI keep bees\r\nNo peanuts\r\n"
