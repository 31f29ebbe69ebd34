"""Reading an app's source, and changing it without losing any."""

import base64

from tests.harness.app_making import fnv1a32, push

SOURCE = '''import claw
from claw import ui

SIZE = 4
title = ui.label("Café 你好")
HELP = """
def not_a_function():
"""

@staticmethod
def add(a,
b):
    text = """
no indent
"""
# A comment at the margin.
    return a + b

class Board:
    def add(self):
        self.go = claw.ui.button("Go")

claw.run()
'''.replace("\nb):", " b\n):")


def read(device, name="demo", **options):
    return device.tool("app_read", name=name, **options)


def refusal(device, tool, /, **arguments):
    reply = device.call_tool(tool, **{"name": "demo", **arguments})
    assert not reply["ok"], reply
    return reply["err"]


def store(device, name, data):
    text = base64.b64encode(data).decode()
    reply = device.request("fs_write", path=f"/flash/apps/{name}.py", text=text, encoding="base64")
    assert reply["ok"], reply


def test_each_view_of_a_source(device):
    assert fnv1a32("foobar") == "fnv1a32:bf9cf968"  # From FNV's own test vectors.
    assert push(device, "demo", SOURCE) == fnv1a32(SOURCE)
    outline = read(device)
    assert (outline["revision"], outline["bytes"]) == (fnv1a32(SOURCE), len(SOURCE.encode()))
    assert (outline["lines"], outline["best_effort"], outline["malformed"]) == (23, True, False)
    assert [entry["line"] for entry in outline["imports"] + outline["entry"]] == [1, 2, 23]
    assert [entry["name"] for entry in outline["globals"]] == ["SIZE", "HELP"]
    widgets = [(entry["name"], entry["type"]) for entry in outline["widgets"]]
    assert widgets == [("title", "label"), ("self.go", "button")]
    assert outline["symbols"] == [
        {"name": "add", "kind": "function", "start_line": 10, "end_line": 17},
        {"name": "Board", "kind": "class", "start_line": 19, "end_line": 21},
    ]

    lines = SOURCE.splitlines(keepends=True)
    assert read(device, action="full")["text"] == SOURCE
    assert read(device, action="read_symbol", symbol="add")["text"] == "".join(lines[9:17])
    assert read(device, action="read_range", start_line=4, end_line=5)["text"] == "".join(
        lines[3:5]
    )
    found = read(device, action="search", query="你好", context=1)["matches"]
    assert found == [{"line": 5, "start_line": 4, "text": "".join(lines[3:6]).rstrip()}]
    assert read(device, action="search", query="size")["matches"] == []

    push(device, "twice", "def a(): pass\ndef a(): pass\n")
    for code, arguments in {
        "symbol_not_found": {"action": "read_symbol", "symbol": "not_a_function"},
        "symbol_ambiguous": {"action": "read_symbol", "symbol": "a", "name": "twice"},
        "bad_range": {"action": "read_range", "start_line": 24},
        "bad_arguments": {"action": "search"},
        "not_found": {"name": "other"},
        "bad_name": {"name": "../notes/x"},
    }.items():
        assert refusal(device, "app_read", **arguments).startswith(code)


def test_a_long_source_is_read_in_bounded_pages(device):
    source = "".join(f"v{n}=1\n" for n in range(300)) + f"# {'é' * 40}\n" * 300
    push(device, "demo", source)
    pages = [read(device, action="read_range", start_line=1)]
    while pages[-1]["truncated"]:
        pages.append(read(device, action="read_range", start_line=pages[-1]["next_line"]))
    assert "".join(page["text"] for page in pages) == source
    assert pages[0]["end_line"] == 200
    assert max(len(page["text"].encode()) for page in pages) <= 3072
    assert read(device)["truncated"] and read(device, action="full")["truncated"]
    found = read(device, action="search", query="=1")
    assert (len(found["matches"]), found["total"], found["truncated"]) == (12, 300, True)


def test_a_refused_change_changes_nothing(device):
    revision = push(device, "demo", "a = 1\nb = 1\nc = 'xxx'\n")
    change = {"old": "a = 1", "new": "a = 2", "expected_revision": revision}
    stale = refusal(device, "app_edit", **change | {"expected_revision": fnv1a32("")})
    assert stale.startswith("stale_revision") and revision in stale
    broken = refusal(device, "app_edit", **change | {"old": "b = 1", "new": "b = = 1"})
    assert broken.startswith("syntax_error") and "line 2: b = = 1" in broken
    for code, wrong in [
        ("bad_revision", {"expected_revision": revision[:-1]}),
        ("no_match", {"old": "A = 1"}),
        ("no_match", {"old": ""}),
        ("ambiguous", {"old": " = 1"}),
        ("ambiguous", {"old": "xx"}),
        ("bad_arguments", {"restore": True}),
        ("no_previous", {"restore": True, "old": None, "new": None}),
    ]:
        assert refusal(device, "app_edit", **change | wrong).startswith(code)
    assert refusal(device, "app_write", source="a = 2").startswith("revision_required")
    empty = refusal(device, "app_write", source=" \n", expected_revision=revision)
    assert empty.startswith("empty_source")
    assert read(device)["revision"] == revision

    large = push(device, "demo", "a = 1\n#" + "x" * 40_000)
    grown = change | {"new": "#" + "y" * 40_000, "expected_revision": large}
    assert refusal(device, "app_edit", **grown).startswith("too_large")


def test_the_previous_version_can_be_restored_after_a_restart(device):
    first = push(device, "demo", "a = 1\n")
    edited = device.tool("app_edit", name="demo", old="1", new="2", expected_revision=first)
    assert (edited["revision"], edited["replaced"]) == (fnv1a32("a = 2\n"), first)
    device.power_cycle()
    assert read(device)["previous_revision"] == first
    for expected, source in ((edited["revision"], "a = 1\n"), (first, "a = 2\n")):
        device.tool("app_edit", name="demo", restore=True, expected_revision=expected)
        assert read(device, action="full")["text"] == source

    device.tool("app_delete", name="demo")
    assert device.request("fs_list", path="/flash/data/app_previous")["entries"] == []


def test_a_file_from_windows_is_read_and_edited_like_any_other(device):
    data = b"\xef\xbb\xbfimport claw\r\na = 1\r\nb = 2\r\n"
    store(device, "demo", data)
    assert read(device)["imports"] == [{"line": 1, "text": "import claw"}]
    assert read(device, action="full")["text"] == "import claw\na = 1\nb = 2\n"
    device.tool("app_edit", name="demo", old="1\nb", new="1\nc", expected_revision=fnv1a32(data))
    assert read(device, action="full")["text"] == "import claw\na = 1\nc = 2\n"

    store(device, "demo", b"a = 1\n# caf\xe9\n")
    view = read(device, action="full")
    assert (view["text"], view["malformed"]) == ("a = 1\n# caf\ufffd\n", True)
    change = {"old": "1", "new": "2", "expected_revision": view["revision"]}
    assert refusal(device, "app_edit", **change).startswith("not_utf8")
