"""Where the device's LAN server answers, once a channel has turned it on."""

from tabclaw.sim.page.control import Control, Readout
from tabclaw.sim.simulator import Simulator

LAN_PORT = 443


def controls(simulator: Simulator) -> list[Control]:
    ports = simulator.hardware.ports
    return [Readout("LAN address", lambda: f"https://127.0.0.1:{ports.of(LAN_PORT)}")]
