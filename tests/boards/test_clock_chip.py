"""The RX8130 driver, and a clock that cannot be trusted."""

import calendar

import pytest


def read():
    from boards.sim.board import power_up

    return power_up().get("rtc").read()


def test_each_weekday_a_leap_day_and_the_last_year_are_kept(micropython, hardware):
    def write_and_read(moments):
        from boards.sim.board import power_up

        chip = power_up().get("rtc")
        return [chip.write(moment) or chip.read() for moment in moments]

    dates = [(2028, 2, day) for day in range(23, 30)] + [(2030, 10, 31), (2099, 12, 31)]
    moments = [calendar.timegm((*date, 19, 48, 7)) for date in dates]
    assert micropython(write_and_read, moments, hardware=hardware) == pytest.approx(moments, abs=60)


@pytest.mark.parametrize(
    "registers",
    [
        pytest.param("00301205251126", id="the factory demo's Christmas Day"),
        pytest.param("00301201050026", id="month 0"),
        pytest.param("00301202300226", id="30 February"),
        pytest.param("0f301220251226", id="not BCD"),
        pytest.param("00000040010100", id="the year 2000"),
    ],
)
def test_a_time_that_cannot_be_right_is_not_believed(micropython, hardware, registers):
    hardware.rtc.stale_time = bytes.fromhex(registers)
    assert micropython(read, hardware=hardware) is None


def test_a_right_time_is_believed_unless_the_chip_stopped_or_lost_it(micropython, hardware):
    hardware.rtc.stale_time = bytes.fromhex("00301220251226")
    assert micropython(read, hardware=hardware) == calendar.timegm((2026, 12, 25, 12, 30, 0))
    hardware.rtc.control_0 = 0x40  # The power went while it was being set.
    assert micropython(read, hardware=hardware) is None
    hardware.rtc.control_0, hardware.clock.offset_s = 0, None
    assert micropython(read, hardware=hardware) is None


@pytest.mark.parametrize("step_s, is_set", [(0, False), (-2, False), (3, True), (-3, True)])
def test_the_chip_is_stopped_and_set_only_if_it_is_wrong(micropython, hardware, step_s, is_set):
    def write(moment):
        from boards.sim.board import power_up

        power_up().get("rtc").write(moment)

    hardware.rtc.stale_time = bytes.fromhex("00301220251226")
    micropython(write, calendar.timegm((2026, 12, 25, 12, 30, 0)) + step_s, hardware=hardware)
    assert (hardware.rtc.stale_time is None) == is_set


def test_a_lost_time_is_reported_then_mended_from_the_network(boot):
    device = boot(knows_time=False)
    assert any("clock chip has lost the time" in line for line in device.log)
    lost = device.request("hw_rtc_diag", id=7)
    assert (lost["type"], lost["id"]) == ("hw_rtc_diag_result", 7)
    assert (lost["valid"], lost["time"], lost["time_lost"]) == (False, None, True)
    assert lost["backup_enabled"]
    device.hardware.time_server.answers = True
    device.wait_for(lambda: device.request("hw_rtc_diag")["valid"])
    assert not device.request("hw_rtc_diag")["time_lost"]
