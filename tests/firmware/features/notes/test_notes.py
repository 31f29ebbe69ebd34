import pytest


def read(device, name, **more):
    return device.tool("notes", action="read", name=name, **more)


def error(device, **arguments):
    return device.call_tool("notes", **arguments)["err"].partition(":")[0]


def test_a_note_is_one_note_however_its_name_is_typed(device):
    for name, text in [("Shopping", "milk"), (" shopping.md", "café"), ("SHOPPING.TXT", "茶")]:
        device.tool("notes", action="append", name=name, text=text)
    assert device.tool("notes", action="list") == {"notes": [{"name": "Shopping.md", "bytes": 14}]}
    assert read(device, "shopping")["text"] == "milk\ncafé\n茶"
    for name in ("ПОКУПКИ ЁЇ", "ÉTÉ ŁÓDŹ ČŠȘ", "ΆΛΛΑ ΈΡΓΑ"):
        device.tool("notes", action="append", name=name, text=name)
        assert read(device, name.lower())["text"] == name

    device.tool("notes", action="append", name="x" * 64, text="The longest name")
    device.request("fs_write", path="/flash/notes/why?.md", text="Brought from a computer")
    for note in device.tool("notes", action="list")["notes"]:
        assert read(device, note["name"])["bytes"] == note["bytes"]


def test_edit_replaces_one_place_or_the_whole_note(device):
    device.tool("notes", action="append", name="n", text="milk\noat milk\neggs")
    assert error(device, action="edit", name="n", old="milk", text="tea") == "ambiguous"
    assert error(device, action="edit", name="n", old="ham", text="tea") == "no_match"
    assert error(device, action="edit", name="n", old="", text="tea") == "bad_arguments"
    device.tool("notes", action="edit", name="n", old="eggs", text="tea")
    assert read(device, "n")["text"] == "milk\noat milk\ntea"
    device.tool("notes", action="edit", name="n", text="nothing")
    assert read(device, "n")["text"] == "nothing"


@pytest.mark.parametrize("action", ["read", "edit", "delete"])
def test_a_missing_note_is_never_a_silent_success(device, action):
    assert error(device, action=action, name="ghost", text="x") == "not_found"


def test_a_name_cannot_leave_the_folder(device):
    for name in ["../system/settings.json", "a/b", "a\\b", "*", ".hidden", "", "a\0b", "x" * 65]:
        assert error(device, action="append", name=name, text="x") == "bad_name", name


def test_a_full_note_refuses_more_and_reads_back_in_whole_characters(device):
    text = "你" * 5461
    device.tool("notes", action="append", name="long", text=text)
    assert error(device, action="append", name="long", text="more") == "too_large"
    pages = [read(device, "long")]
    while "next_offset" in pages[-1]:
        pages.append(read(device, "long", offset=pages[-1]["next_offset"]))
    assert max(len(page["text"].encode()) for page in pages) <= 4096
    assert "".join(page["text"] for page in pages) == text


def test_a_note_saved_on_windows_reads_and_edits_as_a_clean_one(device):
    device.request("fs_write", path="/flash/notes/List.TXT", text="\ufeffmilk\r\neggs\r\n")
    assert read(device, "list")["text"] == "milk\neggs\n"
    device.tool("notes", action="edit", name="list", old="milk\neggs", text="tea")
    assert read(device, "list")["text"] == "tea\n"


def test_a_note_in_another_encoding_is_named_and_left_alone(device):
    device.request("fs_write", path="/flash/notes/old.txt", text="Y2Fm6Q==", encoding="base64")
    assert error(device, action="append", name="old", text="x") == "not_text"
