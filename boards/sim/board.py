"""The simulator, as a board."""

import struct

import _sim
import machine

from boards.board import Board
from boards.sim import devices, provisioning
from boards.sim.display import SimDisplay
from boards.sim.hardware_link import HardwareLink
from boards.tab5 import power_up as tab5
from boards.tab5.clock import BackedRtc
from boards.tab5.mainboard import Mainboard
from boards.tab5.radio import Radio


def power_up() -> Mainboard:
    return tab5.power_up(_skip_ms, is_simulated=True)


def create() -> Board:
    link = HardwareLink(int(str(_sim.option("hardware-fd"))))
    identity = link.call("identity.read")
    provisioning.prepare_flash(link)
    mainboard = power_up()
    tab5.release_pins(mainboard)
    screen = mainboard.get("screen")
    return Board(
        name="sim",
        mac=identity["mac"],
        wlan=Radio(lambda: devices.Wlan(link)),
        getaddrinfo=devices.Dns(link).getaddrinfo,
        rtc=BackedRtc(mainboard),
        time_server=identity["time_server"],
        reset=machine.reset,
        display=SimDisplay(screen),
        touch=screen,
        devices=mainboard,
        keyboard=devices.Keyboard(link, screen.wake),
        listen_at=lambda port: ("127.0.0.1", link.call("ports.of", port)),
        provision=lambda *parts: provisioning.follow(link, *parts),
    )


def _skip_ms(ms: int) -> None:
    _sim.wire("timeline.skip", struct.pack("I", ms), bytearray())
