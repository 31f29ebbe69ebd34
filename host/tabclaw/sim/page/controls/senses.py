"""Tilts and shakes the device, moves its card, and sets what its camera sees."""

from tabclaw.sim.page.control import Button, Control, File, Slider, Switch
from tabclaw.sim.simulator import Simulator


def controls(simulator: Simulator) -> list[Control]:
    card, imu, camera = simulator.hardware.card, simulator.hardware.imu, simulator.hardware.camera

    def raise_right(degrees: int) -> None:
        imu.tilt(degrees, imu.tilt_degrees[1])

    def raise_top(degrees: int) -> None:
        imu.tilt(imu.tilt_degrees[0], degrees)

    return [
        Switch("SD card in", lambda: card.is_in, card.set_in),
        File("Camera's picture", "image/*", camera.show_file),
        Slider("Tilt sideways", -90, 90, "°", lambda: imu.tilt_degrees[0], raise_right),
        Slider("Tilt upright", -90, 90, "°", lambda: imu.tilt_degrees[1], raise_top),
        Button("Turn a quarter", imu.turn_clockwise),
        Button("Shake", lambda: imu.perform("shake")),
        Button("Lay face down", lambda: imu.perform("face_down")),
        Button("Lift", lambda: imu.perform("lift")),
    ]
