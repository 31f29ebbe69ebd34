"""A stranger's package reaches nothing but its own folder, and a refused one leaves no trace."""

import struct
import zipfile

from tabclaw import installing, packing
from tests.harness.packages import (
    UPLOAD,
    app_names,
    granted,
    install,
    package,
    review,
    stored,
    zipped,
)
from tests.harness.raw_server import HANG, RawServer, answer

MAIN = ("tides/main.py", "print('hostile')")


def link_to(target):
    info = zipfile.ZipInfo("tides/settings.json")
    info.external_attr = 0o120777 << 16
    return info, target


def with_field(data, offset, value):
    """Changes a field of the last member's entry in the directory."""
    at = data.rindex(b"PK\x01\x02") + offset
    return data[:at] + value + data[at + len(value) :]


def test_each_is_refused_and_the_installed_app_stays(device):
    install(device, package())
    before, zeros = stored(device), zipped(MAIN, ("tides/zeros", bytes(20_000_000)))
    for code, data in [
        ("bad_archive", zipped(MAIN, ("tides/../../system/settings.json", "{}"))),
        ("bad_archive", zipped(MAIN, ("/flash/system/grants.json", "{}"))),
        ("bad_archive", zipped(MAIN, ("tides\\..\\other.py", ""))),
        ("bad_archive", zipped(MAIN, ("C:/other.py", ""))),
        ("bad_archive", zipped(MAIN, ("tides/a\nb", ""))),
        ("bad_archive", zipped(MAIN, ("tides/é", "")).replace("é".encode(), b"\xff\xfe")),
        ("bad_archive", zipped(MAIN, link_to("/flash/system/settings.json"))),
        (
            "bad_archive",
            zipped(("tides/main.py", "pass"), ("tides/main.py", "# permissions: agent")),
        ),
        ("bad_archive", zipped(MAIN, ("tides/MAIN.py", "# permissions: agent"))),
        ("bad_archive", with_field(zipped(MAIN, ("tides/a", "x")), 8, b"\x01")),  # Encrypted.
        ("bad_archive", zipped(MAIN, method=zipfile.ZIP_BZIP2)),
        ("bad_archive", with_field(zeros, 24, struct.pack("<I", 10))),  # It lies about its size.
        ("bad_archive", package()[:-30]),
        ("bad_archive", zipped(MAIN, ("tabapp.json", "[1]"))),
        ("newer_format", zipped(MAIN, ("tabapp.json", '{"format": 2}'))),
        ("bad_path", zipped(MAIN, ("tides/a/b/c/d/e", ""))),
        ("bad_path", zipped(MAIN, ("tides/" + "n" * 300, ""))),
        ("bad_path", zipped(MAIN, ("tides/a", ""), ("tides/a/b", ""))),
        ("too_large", zeros),
        ("too_large", with_field(zeros, 24, b"\xff" * 4)),
        ("too_large", zipped(("tides/main.py", "#" * 70_000))),
        ("too_large", zipped(MAIN, *((f"tides/{n}", "") for n in range(64)))),
        ("too_large", zipped(MAIN, *((f"tides/.{n}", "") for n in range(300)))),
        ("ambiguous", zipped(MAIN, ("other/main.py", "pass"))),
        ("not_an_app", zipped(("SKILL.md", "Not an app"))),
        ("not_an_app", zipped()),
        ("not_an_app", b""),
        ("not_an_app", b"\xff\xd8\xff\xe0 a photo"),
        ("not_utf8", zipped(MAIN, ("tides/table.py", "é".encode("utf-16")))),
        ("syntax_error", zipped(MAIN, ("tides/table.py", "def ("))),
    ]:
        reply = install(device, data)
        assert reply.get("err") == code, (data[:200], reply)
    assert reply["detail"].startswith("table.py: ")
    assert (stored(device), granted(device)) == (before, ["http:tides.test"])
    assert device.request("fs_stat", path="/flash/apps/tides.tmp~")["size"] is None


def test_no_name_leads_out_of_the_apps_or_over_another(device):
    lone = b"# title: A\npass\n"
    names = [
        install(device, data, file_name)["name"]
        for data, file_name in [
            (lone, "../../system/settings.json.py"),
            (lone, "n" * 300 + ".py"),
            (lone, "游戏.py"),
            (lone, "时钟.py"),
            (lone, ""),
            (zipped(("tides.tmp~/main.py", lone), ("tides.tmp~/a", "")), "a.zip"),
            (zipped(("tides.state/main.py", lone), ("tides.state/a", "")), "a.zip"),
        ]
    ]
    assert len(set(names)) == len(names) and "tides" not in names
    assert app_names(device) == sorted(names)
    assert device.request("app_install", path="/flash/system/settings.json")["err"] == "forbidden"
    assert device.request("app_install", path="/sdcard/chats/a.zip")["err"] == "bad_path"
    draft = "/flash/apps/tides.tmp~/main.py"
    assert device.request("fs_write", path=draft, text="pass")["err"] == "forbidden"


def test_it_gets_just_what_was_shown(device):
    hidden = "#" * 1024 + "\n# permissions: microphone\n"
    main = "# permissions: http:tides.test, root\n" + hidden
    data = zipped(("tides/main.py", main), ("tides/more.py", "# permissions: agent\n"))
    shown = review(device, data)
    assert [each["permission"] for each in shown["permissions"]] == ["http:tides.test"]
    assert (shown["installed"], app_names(device)) == (False, [])

    swapped = review(device, package(permissions="agent"), accept=shown["sha256"], allow=True)
    assert (swapped["err"], app_names(device)) == ("changed", [])
    assert install(device, data)["installed"] and granted(device) == ["http:tides.test"]

    other = review(device, zipped(("tides/main.py", main), ("tides/more.py", "print('new')")))
    assert device.request("app_install", path=UPLOAD, accept=other["sha256"])["installed"]
    assert granted(device) == []


def test_a_download_is_bounded_and_stays_where_it_was_sent(device):
    endless = b"HTTP/1.1 200 OK\r\n\r\n" + bytes(installing.MAX_PACKAGE_BYTES + 1)
    with RawServer() as other:
        answers = [answer("", status=302, location=other.origin + "/a.tabapp")]
        answers += [answer("", status=302, location="/again")] * 6 + [[endless, HANG]]
        with RawServer(*answers) as server:
            codes = [device.request("app_install", url=server.origin)["err"] for _ in range(3)]
        assert (codes, other.requests) == (["redirect", "redirect_loop", "too_large"], [])


def limits():
    from apps.runtime import app_files
    from firmware.features.app_pushes import declared

    sizes = [app_files.MAX_SOURCE_BYTES, app_files.MAX_FILES, app_files.MAX_FOLDER_BYTES]
    return sizes + [declared.MAX_PACKAGE_BYTES]


def test_the_computer_packs_to_the_devices_limits(micropython):
    sizes = [packing.MAX_SOURCE_BYTES, packing.MAX_FILES, packing.MAX_FOLDER_BYTES]
    assert micropython(limits) == [*sizes, installing.MAX_PACKAGE_BYTES]
