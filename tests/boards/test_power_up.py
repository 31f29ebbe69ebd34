"""The Tab5's own power-up and drivers, on chips that reject misuse."""

import pytest

from tabclaw.paths import TREE
from tabclaw.sim.hardware.expanders import DIRECTION, FLOATING, LATCH
from tests.harness.screen import Screen

PANELS = ("ili9881c", "st7123", "st7121")


def start():
    from boards.sim.board import power_up

    screen = power_up().get("screen")
    screen.set_backlight(60)
    return screen.panel, screen.source, screen.problem, screen.touch_problem


def touches(count):
    from boards.sim.board import power_up

    screen = power_up().get("screen")
    return [screen.read() for _ in range(count)]


def choose(panel):
    from boards.tab5 import panel_choice
    from system import files

    files.make_folders("/flash/system")
    panel_choice.store(panel)


@pytest.fixture
def run(micropython, hardware):
    return lambda function, *arguments: micropython(function, *arguments, hardware=hardware)


@pytest.mark.parametrize("panel", PANELS)
def test_each_panel_is_detected_lit_and_touched(boot, panel):
    device = boot(on=False, fresh=True)
    device.hardware.panel.model = panel
    device.power_on()
    assert f"[info] Panel: {panel.upper()} (detected)" in device.log
    assert device.simulator.frame.backlight == 80
    for line in ("charger", "quick_charge", "wifi", "lcd", "touch"):
        assert device.hardware.switches.is_on(line), line
    assert not device.hardware.switches.is_on("speaker")

    screen = Screen(device)
    skip = screen.find("Skip for now")
    device.hardware.touch.press(skip["x"], skip["y"])
    device.hardware.touch.release()
    screen.wait_for_app("chat")


@pytest.mark.parametrize("panel", PANELS)
def test_a_finger_is_followed_to_the_far_corner(run, hardware, panel):
    hardware.panel.model = panel
    hardware.st712x.slot_in_use = 3
    for point in ((0, 0), (719, 1279), (719, 1279)):
        hardware.touch.press(*point)
    hardware.touch.release()
    assert run(touches, 5) == [[0, 0], [719, 1279], [719, 1279], None, None]


def test_the_lcd_reset_is_let_go_even_after_firmware_that_drove_it(run, hardware):
    first = hardware.switches.expanders[0]
    first.registers |= {DIRECTION: 0x7F, LATCH: 0x76, FLOATING: 0}  # As the factory demo leaves it.
    run(start)
    assert (first.registers[DIRECTION], first.registers[LATCH]) == (0x6F, 0x64)


def test_a_restart_never_cuts_the_radio(run, hardware):
    run(start)
    powered = []
    hardware.switches.listeners.append(lambda: powered.append(hardware.switches.is_on("wifi")))
    assert run(start) == ["st7123", "detected", "", ""]
    assert powered and all(powered)


def test_the_virtual_expander_refuses_to_drive_the_lcd_reset(run):
    def drive_it():
        from boards.sim.board import power_up

        i2c = power_up().i2c
        i2c.writeto_mem(0x43, 0x03, b"\x7f")
        i2c.writeto_mem(0x43, 0x05, b"\x76")

    with pytest.raises(pytest.fail.Exception, match=r"1\.8 V pin"):
        run(drive_it)


def test_a_slow_touch_chip_is_waited_for(run, hardware):
    hardware.panel.model, hardware.st712x.boot_ms = "st7121", 550
    assert run(start)[:2] == ["st7121", "detected"]


def test_an_unknown_panel_stays_dark_until_the_owner_chooses(run, hardware):
    hardware.panel.model, hardware.st712x.firmware = "st7121", 9
    assert run(start)[:2] == ["st7123", "assumed"]
    assert not hardware.panel.shows_picture
    run(choose, "st7121")
    for _ in range(2):
        assert run(start)[:2] == ["st7121", "chosen"]
        assert hardware.panel.shows_picture
    run(choose, None)
    assert run(start)[1] == "assumed"


def test_a_choice_that_would_hang_is_ignored(run, micropython):
    run(choose, "ili9881c")
    assert run(start)[:2] == ["st7123", "detected"]
    assert "ILI9881C is ignored" in micropython.output


def test_a_choice_whose_start_never_ended_is_dropped(run, micropython):
    def hang_in_the_start():
        from boards.tab5 import panel_choice

        return panel_choice.begin_trial()

    run(choose, "st7121")
    assert run(hang_in_the_start) == "st7121"
    assert run(start)[:2] == ["st7123", "detected"]
    assert "did not start last time" in micropython.output


def test_the_display_module_samples_and_refuses_what_leaves_the_frame(run, hardware):
    def sample():
        import _display

        from boards.sim.board import power_up

        def errno_of(function, *arguments):
            try:
                function(*arguments)
            except OSError as error:
                return error.errno

        before = errno_of(_display.read_rows, 0, 1, 1)
        power_up()
        rows = [(1279, 2, 1), (-1, 1, 1), (0, 0, 1), (0, 1, 0), (0, 1 << 29, 8), (0, 2, 1 << 29)]
        refusals = [errno_of(_display.read_rows, *each) for each in rows]
        refusals.append(errno_of(_display.start, "st7703"))
        again = errno_of(_display.start, "st7123")
        return before, refusals, again, len(_display.read_rows(1272, 2, 7))

    assert run(sample) == [19, [22] * 7, 16, 2 * 2 * 103]


def test_a_choice_in_format_1_is_still_read(run):
    def store(text):
        from system import files

        files.make_folders("/flash/system")
        files.write_atomic("/flash/system/panel.json", text.encode())

    run(store, (TREE / "tests/formats/panel-1.json").read_text())
    assert run(start)[:2] == ["st7121", "chosen"]
