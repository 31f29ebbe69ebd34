"""An app that is a folder imports its own modules and reads its own data, and nothing else."""

import pytest

from tests.harness.folders import put

GAME = {
    "main.py": """\
        # title: Blocks
        import json, board
        from pieces.shapes import NAMES
        from claw import ui
        print(board.WIDTH, NAMES, json.load(open("data/levels.json")), __name__, __file__)
        ui.button("Fail", on_tap=board.fail)
    """,
    "board.py": "WIDTH = 10\ndef fail():\n    return WIDTH // 0\n",
    "pieces/__init__.py": "COUNT = 2",
    "pieces/shapes.py": b"\xef\xbb\xbffrom . import COUNT\r\nNAMES = 'IOT'[:COUNT]\r\n",
    "data/levels.json": b"\xef\xbb\xbf[1, 2]",
}


def printed(device, contents):
    put(device, "/flash/apps/demo", contents)
    result = device.request("app_run", name="demo")
    assert result["ok"], result
    return result["output"].splitlines()


def test_it_runs_and_its_crash_names_the_file(screen, device):
    assert printed(device, GAME) == ["10 IO [1, 2] __main__ main.py"]
    assert [app["title"] for app in device.request("app_list")["apps"]] == ["Blocks"]
    screen.tap("Fail")
    screen.wait_for_text("board.py, line 3")
    assert screen.shows("return WIDTH // 0")


def test_a_large_one_opens_from_its_tile_and_is_listed(screen, device):
    put(device, "/flash/apps/demo", GAME | {"data/map.bin": bytes(60_000)})
    screen.open("Blocks")
    screen.tap("Fail")
    screen.wait_for_text("board.py, line 3")
    screen.open("Settings")
    screen.scroll_to("Apps")
    screen.tap("Apps")
    screen.find("No permissions")


def test_a_missing_import_names_what_there_is(device):
    put(device, "/flash/apps/demo", {"main.py": "import bord", "board.py": ""})
    error = device.request("app_run", name="demo")["crash"]["error"]
    assert error.startswith("ImportError: no module named 'bord'. There are: ")
    assert " json " in error and error.endswith("Its own: board main")


def test_a_file_reads_as_in_python(device):
    text = "\ufeffé1\r\n" + "你好" * 6000 + "\rlast"
    main = """
        lines = open("text.txt", encoding="utf-8").readlines()
        print(lines[0] == "é1\\n", [len(line) for line in lines])
        with open("./data/../text.txt") as file:
            pieces = [file.read(1), file.read(2), file.read(2)]
            print(pieces == ["é", "1\\n", "你好"], len(file.read()))
        file = open("text.txt", "rb")
        print(file.read(3), file.seek(-4, 2), file.read(), file.read(), file.tell())
    """
    assert printed(device, {"main.py": main, "text.txt": text.encode()}) == [
        "True [3, 12001, 4]",
        "True 12003",
        r"b'\xef\xbb\xbf' 36009 b'last' b'' 36013",
    ]


def test_it_reaches_nothing_outside_its_folder(device):
    put(device, "/flash/apps", {"other.py": "X = 1", "demo2/main.py": "", "demo2/key.py": "X = 1"})
    main = r"""
        import _host, sys
        paths = ["../other.py", "/flash/apps/other.py", "/flash/apps/demo2/key.py", ".secret",
            "/flash/apps/demo/../other.py", "data/../../demo2/key.py", "..\\other.py",
            "/../other.py", "2/key.py", ".. /other.py", "main.py\0", "x" * 5000,
            "/flash/system/settings.json"]
        sys.path += ["..", "/flash/apps", "../demo2", "/flash/apps/demo2"]
        attempts = ["open(%r)" % path for path in paths] + ["import other", "import key"]
        attempts += ["open('main.py', '%s')" % mode for mode in ("w", "a", "r+", "x")]
        attempts += ["__import__('../other')", "import demo2.key", "open('data')"]
        for attempt in attempts:
            try:
                exec(attempt)
                print("Reached:", attempt)
            except (OSError, ImportError, ValueError):
                pass
        print({_host.read(f"{at} {path}") for at in (-1, 0) for path in paths})
        odd = [b"", b"\xff \xff", b"x main.py", b"9" * 40 + b" main.py", b"0 /"]
        print([_host.read(request)[:20] for request in odd])
    """
    refused = b"ethat is not a path"
    assert printed(device, {"main.py": main, ".secret": "x", "data/a": ""}) == [
        "{b'n'}",
        str([refused, refused, refused, b"f", b"ddata\nmain.py"]),
    ]


def test_an_app_of_one_file_has_no_folder(apps):
    apps.install("X = 1", "other")
    assert "no module named 'other'" in apps.run("import other")["crash"]["error"]
    assert (
        "only an app or a skill that is a folder" in apps.run("open('other.py')")["crash"]["error"]
    )


def test_a_change_to_any_file_ends_its_grants_and_is_not_run_under_them(inside):
    async def change(parts):
        apps, library = parts.apps, parts.apps.library
        main = b"from claw import ui\nui.label('')\nui.after(50, lambda: __import__('late'))"
        library.replace("demo", {"main.py": main, "late.py": b"print('first')"})
        apps.permissions("demo").grant(["agent"], "test")
        before = library.revision_of("demo")
        run = apps.launch("demo")
        held = list(run.permissions.granted)
        library.write("demo", b"print('second')", "late.py")
        await run.wait()
        revisions = run.revision == before != library.revision_of("demo")
        return held, revisions, apps.permissions("demo").granted, run.log.text, run.crash["error"]

    error = "OSError: late.py has changed since the app began. Open it again."
    assert inside(change) == [["agent"], True, [], "", error]


def test_the_library_replaces_and_removes_whole_apps(inside):
    async def steps(parts):
        import os

        from apps.runtime.library import Library
        from system.errors import Failure

        library, seen = parts.apps.library, []

        def look():
            seen.append([sorted(os.listdir("/flash/apps")), library.files("a")])

        library.write("a", b"1")
        library.write("a", b"22", "data/b.txt")
        look()
        for bad in (
            {"b.py": b""},
            {"main.py": b"", "../b.py": b""},
            {"main.py": b"", "b": b"", "b/c": b""},
            {"main.py": b"", "b.py": bytes(65537)},
            {"main.py": b""} | {str(n): b"" for n in range(64)},
        ):
            try:
                library.replace("a", bad)
            except Failure as error:
                seen.append(error.code)
        library.replace("a", {"main.py": b"333", "c.py": b""})
        library.draft("a")
        os.rename("/flash/apps/a", "/flash/apps/a.old.tmp~")  # The power fails in a swap.
        library = Library(parts.events)
        look()
        library.replace("a", {"main.py": b"4444"})
        look()
        library.write("a", b"", "c.py")
        library.remove("a")
        return seen, os.listdir("/flash/apps")

    assert inside(steps) == [
        [
            [["a"], [["data/b.txt", 2], ["main.py", 1]]],
            *("no_main", "bad_path", "bad_path", "too_large", "too_large"),
            [["a"], [["c.py", 0], ["main.py", 3]]],
            [["a.py"], [["main.py", 4]]],
        ],
        [],
    ]


STRAYS = {
    "x = 1\nif x:\n\xa0\xa0\xa0\xa0print(x)": ("U+00A0 is a no-break space", 3),
    "\xa0x = 1": ("U+00A0 is a no-break space", 1),
    "x = 1\ny =\xa0x": ("U+00A0 is a no-break space", 2),
    "\nprint(“hi”)": ("U+201C is a curly quote", 2),
    "x\u200b = 1": ("U+200B is an invisible mark", 1),
    "print(1，2)": ("U+FF0C is not part of Python", 1),
}


@pytest.mark.parametrize("way", ["script", "module", "write"])
def test_a_pasted_character_is_named_with_its_line(device, way):
    for source, (what, line) in STRAYS.items():
        if way == "script":
            error = device.call_tool("script_run", source=source)["err"]
        elif way == "write":
            put(device, "/flash/apps", {"demo.py": ""})
            revision = device.tool("app_read", name="demo")["revision"]
            change = {"name": "demo", "source": source, "expected_revision": revision}
            error = device.call_tool("app_write", **change)["err"]
        else:
            put(device, "/flash/apps/demo", {"main.py": "import b", "b.py": source.encode()})
            error = "{error} line {line}".format(**device.request("app_run", name="demo")["crash"])
        assert what in error and f"line {line}" in error, error


def test_those_characters_are_fine_in_strings_and_comments_and_letters_in_names(device):
    source = "größe = 长度 = '\xa0“' #\xa0”\nprint(len(f'\xa0{größe}{长度}'))"
    assert device.tool("script_run", source=source)["output"] == "5\n"
