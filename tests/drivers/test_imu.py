"""The BMI270's driver on the virtual chip, and the gestures."""

import math
import random

import pytest


async def readings():
    import asyncio

    from drivers.imu.motion import Motion
    from system.errors import HardwareError
    from system.events import Events

    imu = Motion(Events())
    asyncio.create_task(imu.run())
    await imu.started()
    try:
        return imu.describe(), imu.tilt(), imu.quarter_turns()
    except HardwareError as error:
        return error.coded


def gestures_in(count):
    import _imu

    from boards.sim.board import _skip_ms

    found = []
    _imu.start()
    for _ in range(count // 10):
        _skip_ms(200)
        found.append(_imu.take_gesture())
    return [name for name in found if name]


def test_readings_are_in_units(micropython, hardware):
    hardware.imu.tilt(-60, 15)
    hardware.imu.rotation_dps = (100, -999, 0.5)
    described, tilt, turns = micropython(readings, hardware=hardware)
    assert described["accel_g"] == pytest.approx([-0.866, 0.259, 0.428], abs=0.002)
    assert described["gyro_dps"] == pytest.approx([100, -999, 0.5], abs=0.04)
    assert described["temperature_c"] == 31.5
    assert tilt == pytest.approx([-60, 15], abs=0.2)
    assert turns == 1


def test_a_missing_chip_is_an_answer(micropython, hardware):
    hardware.imu.is_fitted = False
    answer = micropython(readings, hardware=hardware)
    assert answer == "unavailable: No answer from the motion sensor."


REST = [(0, 0, 1)] * 100
LEANING = [(0, 0.77, 0.64)] * 100
WALKING = [(0.2 * math.sin(n / 4), 0.77, 0.64 + 0.5 * math.sin(n / 2)) for n in range(300)]
LONG_SHAKE = [(0, 2.5 * math.sin(n / 2), 1) for n in range(200)]
MOVEMENTS = {
    "rest": (REST, []),
    "a knock": (REST + [(0, 0, 3.5), (0, 0, -1)] + REST, []),
    "a drop": (REST + [(0, 0, 0)] * 12 + [(0, 0, 4)] * 2 + REST, []),
    "walking": (WALKING, []),
    "starting face down": ([(0, 0, -1)] * 200, []),
    "starting on a stand": (LEANING * 2, []),
    "one long shake": (REST + LONG_SHAKE + REST, ["shake"]),
    "lifted twice": ((REST + LEANING) * 2, ["lift", "lift"]),
    "turned over, then lifted": (REST + [(0, 0, -1)] * 150 + LEANING, ["face_down", "lift"]),
}


@pytest.mark.parametrize("name", MOVEMENTS)
def test_only_real_gestures_are_found(micropython, hardware, name):
    movement, wanted = MOVEMENTS[name]
    noise = random.Random(1)
    hardware.imu.move(tuple(g + noise.gauss(0, 0.008) for g in step) for step in movement)
    assert micropython(gestures_in, len(movement), hardware=hardware) == wanted


def test_the_pages_movements_make_their_gestures(micropython, hardware):
    names = ["shake", "face_down", "lift"]
    for name in names:
        hardware.imu.perform(name)
        hardware.imu.move([(0, 0, -1)] * 80 if name == "face_down" else [])
    assert micropython(gestures_in, 400, hardware=hardware) == names
