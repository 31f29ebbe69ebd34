"""The Tab5, as a board."""

import _thread
import socket
import sys
import time

import machine
import network

from boards.board import Board
from boards.tab5.clock import BackedRtc
from boards.tab5.display import Display
from boards.tab5.power_up import power_up, release_pins
from boards.tab5.radio import Radio

_TIME_SERVER = "pool.ntp.org:123"
_THREAD_STACK_BYTES = 16 * 1024  # The port's 5 KB leaves little room for Python's frames.


def create() -> Board:
    _thread.stack_size(_THREAD_STACK_BYTES)
    mainboard = power_up(time.sleep_ms)
    release_pins(mainboard)
    screen = mainboard.get("screen")
    return Board(
        name=sys.implementation._build,  # MICROPY_BOARD: tab5 or tab5x.
        mac=machine.unique_id().hex(":"),  # type: ignore[attr-defined]
        wlan=Radio(lambda: network.WLAN(network.WLAN.IF_STA)),
        getaddrinfo=socket.getaddrinfo,
        rtc=BackedRtc(mainboard),
        time_server=_TIME_SERVER,
        reset=machine.reset,
        display=Display(screen),
        touch=screen,
        devices=mainboard,
    )
