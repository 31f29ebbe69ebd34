"""Level, by touch."""

from tabclaw.paths import TREE


def wait_for_angles(screen, x, y):
    screen.device.wait_for(lambda: [t for t in screen.texts() if t.endswith("°")] == [x, y])


def bubble(screen):
    """How far right of the dial's middle it is, and its colour."""
    picture = screen.image(scale=4)
    row = [picture.getpixel((x, 130)) for x in range(180)]
    lit = [x for x, (_, green, blue) in enumerate(row) if green > 190 and blue < 170]
    return 4 * sum(lit) // len(lit) - 360, "yellow" if row[lit[len(lit) // 2]][0] > 200 else "green"


def test_the_bubble_rises_and_a_calibration_outlasts_a_power_cut(screen):
    imu = screen.device.hardware.imu
    imu.tilt(3, -1)
    screen.open("Level")
    wait_for_angles(screen, "3.0°", "-1.0°")
    screen.find("Steady")
    offset, color = bubble(screen)
    assert 30 < offset < 55 and color == "yellow"
    screen.tap("Calibrate")
    screen.find("Calibrated")
    screen.device.power_cycle()
    screen.open("Level")
    wait_for_angles(screen, "0.0°", "0.0°")
    offset, color = bubble(screen)
    assert abs(offset) < 8 and color == "green"
    screen.tap("Reset")
    wait_for_angles(screen, "3.0°", "-1.0°")


def test_bad_input_shows_as_health_and_is_not_taken_as_the_zero(screen):
    imu = screen.device.hardware.imu

    def refused(health, reason):
        screen.find(health)
        screen.tap("Calibrate")
        screen.wait_for_text(reason)
        assert screen.findings() == [] and not screen.shows("Reset")

    screen.open("Level")
    imu.tilt(0, 6)
    refused("Steady", "slopes by over 5°")
    imu.tilt(0, 0)
    imu.is_face_down = True
    refused("Face down", "is face down")
    imu.tilt(0, 0)
    imu.rotation_dps = (0, 0, 20)
    refused("Moving", "The device moved")
    imu.rotation_dps = (0, 0, 0)
    imu.move([(0, 0, 0.5)] * 10_000)
    refused("Implausible readings", "normal gravity")
    imu.is_fitted = False
    refused("Sensor not answering", "is not answering")


def test_a_knock_counts_as_movement(micropython):
    def script():
        from apps.level.steadiness import Window

        window, verdicts = Window(), []
        for z in (1000, 1020, 990, 1100):
            window.add((0, 0, z, 0, 0, 0))
            verdicts.append(window.health())
        return verdicts

    assert micropython(script) == ["steady", "steady", "steady", "moving"]


def test_the_stored_zero_of_format_1_loads(micropython):
    def script(sample):
        from apps.level import calibration
        from system import files

        files.make_folders("/flash/system")
        files.write_atomic("/flash/system/level.json", sample.encode())
        return calibration.load()

    assert micropython(script, (TREE / "tests/formats/level-1.json").read_text()) == [2, -1]
