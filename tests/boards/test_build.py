"""All of `make firmware` and `tabclaw flash` that can run without ESP-IDF and a Tab5."""

import json
import re
import shutil
import subprocess

import pytest

from tabclaw import cli
from tabclaw.errors import UserError
from tabclaw.paths import TREE
from tabclaw.sim.hardware.slots import SLOT_BYTES
from tabclaw.tab5 import build, cross, image, layout, sdks
from tests.boards import sdk_doubles as doubles
from tests.harness.command import BIN, run


@pytest.fixture
def home(tmp_path, monkeypatch):
    doubles.install(tmp_path, monkeypatch)
    return tmp_path


@pytest.fixture
def firmware(home):
    folder = home / "tab5"
    folder.mkdir()
    for file in (home / "outputs").rglob("*.bin"):
        shutil.copy(file, folder)
    return folder


def test_the_table_has_two_slots_and_the_files_that_the_simulator_has(micropython):
    def file_bytes():
        from boards import flash

        return flash.BLOCKS * flash.BLOCK_BYTES

    table = layout.read()
    assert table["ota_0"].size == table["ota_1"].size == SLOT_BYTES
    assert (table["vfs"].offset, table["vfs"].size) == (0xC20000, micropython(file_bytes))


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("0x620000,", "0x610000,", "ota_0 overlaps ota_1"),
        ("0x20000, ", "0x1F000, ", "ota_0 must start at a multiple of 0x10000"),
        ("0x3E0000", "0x3F0000", "vfs must lie between"),
        ("0x9000,", "0x8000,", "nvs must lie between"),
        ("0x620000, 0x600000", "0x620000, 0x500000", "ota_1 must hold 0x600000"),
        ("vfs,  ", "files,", "needs one partition vfs"),
        ("0x6000\n", "24K\n", "the row for nvs needs"),
    ],
)
def test_a_broken_table_is_named(tmp_path, old, new, problem):
    (tmp_path / "table.csv").write_text(layout.TABLE.read_text().replace(old, new))
    with pytest.raises(UserError, match=problem):
        layout.read(tmp_path / "table.csv")


def test_a_table_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "table.csv").write_text(
        layout.TABLE.read_text() + "\n", "utf-8-sig", newline="\r\n"
    )
    assert layout.read(tmp_path / "table.csv") == layout.read()


def test_the_manifest_pins_each_component_and_takes_the_same_esp_idf_as_the_build():
    manifest = (build.BOARD_FOLDER / "main/idf_component.yml").read_text()
    versions = re.findall(r'^  espressif/\w+: "(.*?)"', manifest, re.MULTILINE)
    assert versions and all(re.fullmatch(r"==\d+\.\d+\.\d+", each) for each in versions)
    lowest, too_new = (".".join(map(str, each)) for each in sdks.IDF_VERSIONS)
    assert f'idf: ">={lowest},<{too_new}"' in manifest


def test_lwip_has_room_for_what_the_firmware_counts_on(micropython):
    def counts():
        from system.net import listener, sockets

        return sockets.TOTAL, listener.BACKLOG

    sockets, backlog = micropython(counts)
    lines = (build.BOARD_FOLDER / "sdkconfig.board").read_text().splitlines()
    assert f"CONFIG_LWIP_MAX_SOCKETS={sockets}" in lines
    assert f"CONFIG_LWIP_TCP_ACCEPTMBOX_SIZE={backlog}" in lines
    assert f"CONFIG_LWIP_MAX_ACTIVE_TCP={sockets + backlog}" in lines


def test_every_missing_sdk_is_named_at_once_with_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.delenv("IDF_PATH", raising=False)
    monkeypatch.setenv("TAB5_MICROPYTHON_DIR", str(tmp_path))
    monkeypatch.setenv("LVGL_MICROPYTHON_DIR", str(tmp_path))
    result = run("python", "-m", "tabclaw.tab5.build", "tab5")
    assert result.returncode == 1
    for advice in ("export.sh", "--branch v1.29.0", "checkout " + sdks.LVGL_COMMIT):
        assert advice in result.stderr


@pytest.mark.parametrize(
    ("file", "content", "problem"),
    [
        ("idf/tools/cmake/version.cmake", doubles.idf_version(5, 5, 2), "IDF_PATH has 5.5.2"),
        ("idf/tools/cmake/version.cmake", doubles.idf_version(6, 0, 0), "IDF_PATH has 6.0.0"),
        ("esp/micropython/py/mpconfig.h", doubles.micropython_version(25), "has 1.25.0"),
        ("esp/lvgl_micropython/.git/HEAD", "1" * 40, "has 1111111"),
        ("esp/lvgl_micropython/lib/micropython/README", "", "deinit lib/micropython"),
        ("esp/lvgl_micropython/lib/lvgl/README", None, "update --init lib/lvgl$"),
    ],
)
def test_a_wrong_sdk_is_named(home, file, content, problem):
    sdks.locate()
    if content is None:
        (home / file).unlink()
    else:
        doubles.write(home, {file: content})
    with pytest.raises(UserError, match=problem):
        sdks.locate()


def test_the_workflow_fetches_what_the_build_asks_for():
    workflow = (TREE / ".github/workflows/firmware.yml").read_text()
    pins = (f"espressif/idf:{sdks.IDF_TAG}", sdks.MICROPYTHON_TAG, sdks.LVGL_COMMIT)
    for pin in (*pins, *sdks.MICROPYTHON_SUBMODULES, *sdks.LVGL_SUBMODULES):
        assert pin in workflow


def test_a_build_leaves_a_browser_manifest_and_fonts_that_can_be_frozen(home, built):
    doubles.write(home, {"outputs/tabclaw.bin": doubles.program(revision=300)})
    build.build("tab5x", home / "out")
    manifest = json.loads((home / "out/manifest.json").read_text())
    assert manifest["name"] == "tabclaw for the Tab5X"
    assert manifest["new_install_prompt_erase"] is True
    offsets = [part["offset"] for part in manifest["builds"][0]["parts"]]
    assert offsets == [0x2000, 0x8000, 0xF000, 0x20000]
    fonts = list((home / "out-work/generated/font_files").glob("[a-z]*.py"))
    assert len(fonts) == len(list(built.fonts.glob("*.font")))
    largest = max(fonts, key=lambda font: font.stat().st_size)
    subprocess.run([BIN / "mpy-cross", largest], check=True)


def test_a_component_that_came_without_a_pin_is_named(home, built, capsys):
    lock = "dependencies:\n  espressif/mdns:\n    version: 1.3.2\n  acme/new:\n    version: 2.0.0\n"
    doubles.write(home, {"out-work/project/dependencies.lock": lock})
    build.build("tab5", home / "out")
    assert "has no pin for: acme/new\n" in capsys.readouterr().err


def test_a_build_that_fails_a_check_leaves_nothing_to_flash(home, firmware, built, monkeypatch):
    doubles.write(home, {"outputs/tabclaw.bin": doubles.program(SLOT_BYTES + 16)})
    with pytest.raises(UserError, match="16 bytes too large for its 6,291,456"):
        build.build("tab5", firmware)
    monkeypatch.setenv("UNKNOWN", "CONFIG_SPIRAM_SPEED_200M")
    with pytest.raises(UserError, match=r"did not take .*\n +CONFIG_SPIRAM_SPEED_200M=y$"):
        build.build("tab5", firmware)
    assert not firmware.exists()


def test_flashing_writes_clear_of_the_owners_data(firmware, monkeypatch):
    commands = []

    def record(command):
        commands.append(command)
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(subprocess, "run", record)
    assert cli.main(["flash", str(firmware), "--port", str(firmware / "port")]) == 0
    [command] = commands
    files = command[command.index("write-flash") + 1 :]
    assert not [word for word in command if re.match("-*erase|--force", word)]
    table = layout.read()
    for offset, path in zip(files[::2], files[1::2], strict=True):
        start, size = int(offset, 16), (firmware / path).stat().st_size
        for kept in (table["nvs"], table["vfs"]):
            assert start + size <= kept.offset or start >= kept.end


def test_the_real_esptool_takes_the_command_and_its_failure_is_explained(firmware):
    result = run("tabclaw", "flash", firmware, "--port", firmware / "no-port")
    assert result.returncode == 1
    assert "Could not open" in result.stdout + result.stderr
    assert "hold its reset button" in result.stderr


@pytest.mark.parametrize(
    ("file", "content", "problem"),
    [
        (image.APP, doubles.program()[:-1], "cut short"),
        (image.BOOTLOADER, b"", "cut short"),
        (image.APP, doubles.program(chip=9), "not an ESP32-P4 application"),
        (image.OTA_DATA, bytes(8193), "1 bytes too large"),
        (image.TABLE, doubles.compiled_table(vfs=0xD00000), "could lose your files"),
        (image.TABLE, None, "Run make firmware"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_firmware_is_never_flashed(firmware, capsys, file, content, problem):
    (firmware / file).unlink()
    if content is not None:
        (firmware / file).write_bytes(content)
    assert cli.main(["flash", str(firmware), "--port", str(firmware / "no-port")]) == 1
    assert problem in capsys.readouterr().err


def test_flashing_with_no_device_says_so(firmware, capsys):
    assert cli.main(["flash", str(firmware)]) == cli.NO_DEVICE
    assert "No Tab5 found" in capsys.readouterr().err


@pytest.mark.skipif(not shutil.which(cross.COMPILER), reason="needs " + cross.PACKAGES)
def test_c_that_only_suits_this_computer_fails_the_cross_check(tmp_path, built):
    source = '_Static_assert(sizeof(long) == 8, "64 bits");\n'
    doubles.write(tmp_path, {"drivers/wide/core/wide.c": source})
    with pytest.raises(UserError, match=r"wide\.c does not compile for RV32"):
        cross.compile_core(tmp_path / "drivers/wide/core", tmp_path)


def test_no_build_burns_an_efuse():
    settings = "".join(file.read_text() for file in build.BOARD_FOLDER.glob("sdkconfig.*"))
    burning = ("CONFIG_SECURE_", "CONFIG_NVS_ENCRYPTION", "ANTI_ROLLBACK")
    assert settings and [name for name in burning if name in settings] == []
