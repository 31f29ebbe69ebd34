"""The simulator's devices, shaped like the Tab5's. Their state is in the virtual hardware."""

import binascii
import socket
import time
from typing import Any, Callable

from boards.sim import interrupts
from boards.sim.hardware_link import HardwareLink

_LOOKUP_FAILED = -202  # What the ESP32 raises for every failed lookup.


class Wlan:
    """The part of the ESP32's `network.WLAN` that the firmware uses."""

    PM_PERFORMANCE, PM_POWERSAVE = 1, 2

    def __init__(self, link: HardwareLink) -> None:
        self._link = link
        self._call("wifi.create")

    def _call(self, name: str, *arguments: Any) -> Any:
        try:
            return self._link.call(name, *arguments)
        except OSError as error:
            raise RuntimeError(*error.args) if "Unknown" in str(error) else error

    def active(self, is_active: bool) -> None:
        self._call("wifi.activate", is_active)

    def config(self, *, reconnects: int | None = None, pm: int | None = None) -> None:
        if reconnects is not None:
            self._call("wifi.limit_reconnects", reconnects)
        if pm is not None:
            self._call("wifi.manage_power", pm)

    def connect(self, ssid: str, key: str) -> None:
        self._call("wifi.connect", ssid, key)

    def disconnect(self) -> None:
        self._call("wifi.disconnect")

    def isconnected(self) -> bool:
        return bool(self._call("wifi.is_connected"))

    def status(self, parameter: str = "status") -> int:
        return int(self._call("wifi." + parameter))

    def ifconfig(self) -> tuple[str, ...]:
        return tuple(self._call("wifi.addresses"))

    def scan(self) -> list[tuple[Any, ...]]:
        duration_ms, heard = self._call("wifi.scan")
        time.sleep_ms(duration_ms)
        return [
            (binascii.unhexlify(name), bytes(6), channel, rssi, security, False)
            for name, channel, rssi, security in heard
        ]


class Dns:
    def __init__(self, link: HardwareLink) -> None:
        self._call = link.call

    def getaddrinfo(self, host: str, port: int, family: int = 0, kind: int = 0) -> Any:
        """Blocks its thread, as the ESP32's does."""
        delay_ms, target = self._call("dns.look_up", host)
        time.sleep_ms(delay_ms)
        if target is None:
            raise OSError(_LOOKUP_FAILED)
        try:
            return socket.getaddrinfo(target, port, socket.AF_INET, kind or socket.SOCK_STREAM)
        except OSError:
            raise OSError(_LOOKUP_FAILED)


class Keyboard:
    def __init__(self, link: HardwareLink, on_key: Callable[[], None]) -> None:
        self.has_news = True
        self._on_key = on_key
        self._call = link.call
        interrupts.on(interrupts.KEYBOARD, self._note_news)

    def read(self) -> str | None:
        self.has_news = False
        key: str | list[int] | None = self._call("keyboard.read")
        if key:
            self.has_news = True
            self._on_key()
        if isinstance(key, list):
            from boards.sim import wheel  # It imports LVGL, which connects.

            wheel.turn(*key)
            return "Wheel"
        return key

    def _note_news(self) -> None:
        self.has_news = True
