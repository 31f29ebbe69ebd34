"""The Wi-Fi radio, the networks in its range, and name lookup."""

import errno
import ipaddress
import time
from collections.abc import Callable
from dataclasses import dataclass

from tabclaw.sim.hardware.part import Part, Refusal, call, wire_call

# MicroPython's codes for `WLAN.status()`, then ESP-IDF's reasons for a disconnection.
IDLE, CONNECTING, GOT_IP = 1000, 1001, 1010
LEFT, HANDSHAKE_TIMEOUT, BEACON_TIMEOUT, NOT_FOUND, OTHER_SECURITY = 8, 15, 200, 201, 210
_OPEN, _WPA2 = 0, 3
_MAX_MODEM_SLEEP = 2


@dataclass(frozen=True)
class AccessPoint:
    ssid: str
    rssi: int
    password: str = ""
    channel: int = 6


DEFAULT_NETWORK = AccessPoint("Simulator", -48)
LOCKED_NETWORK = AccessPoint("Workshop", -61, password="tabclaw123", channel=11)


class Wifi(Part):
    """Follows the ESP32 port's `network.WLAN`, down to the order in which it ranks statuses."""

    def __init__(self, joins_any_name: bool) -> None:
        super().__init__()
        self.networks = [DEFAULT_NETWORK, LOCKED_NETWORK, AccessPoint("Café 咖啡", -79, channel=1)]
        self.in_range = True  # Clear it to lose every network.
        self.has_power: Callable[[], bool] = lambda: True
        self.greets = True  # Clear it for a C6 that is on the bus, and whose firmware never starts.
        self.answers = True  # Clear it for one that has greeted, and then ignores requests.
        self.join_ms = 40
        self.scan_ms = 300
        # So that a script written for a real network can be rehearsed unchanged.
        self._joins_any_name = joins_any_name
        self.reset()

    def reset(self) -> None:
        self._has_greeted = self._has_netif = False
        self._stop()

    def _stop(self) -> None:
        self._is_active = False
        self._retries_for_ever = True
        self.saves_power = False
        self._wanted: tuple[str, str] | None = None
        self._due = 0.0
        self._joined: AccessPoint | None = None
        self._reason = 0

    @wire_call
    def greet(self, request: bytes) -> None:
        if not self.has_power():
            raise Refusal(errno.EIO)
        if not self.greets:
            raise Refusal(errno.EAGAIN)
        self._has_greeted = True

    @call
    def create(self) -> None:
        if not self._has_greeted:
            raise ValueError("WLAN() would wait for the C6's greeting with the GIL held")
        if self._has_netif:
            raise ValueError("a second WLAN() would get a null netif")
        self._has_netif = True
        self._require_answer()

    @call
    def activate(self, is_active: bool) -> None:
        self._require_answer()
        if not is_active:
            self._stop()
        self._is_active = is_active

    @call
    def limit_reconnects(self, count: int) -> None:
        self._retries_for_ever = count < 0

    @call
    def manage_power(self, mode: int) -> None:
        self._require_active()
        self.saves_power = mode == _MAX_MODEM_SLEEP

    @call
    def connect(self, ssid: str, password: str) -> None:
        self._require_active()
        if self._wanted:
            raise Refusal("Wifi Internal State Error")
        self._wanted = ssid, password
        self._due = time.monotonic() + self.join_ms / 1000

    @call
    def disconnect(self) -> None:
        self._require_active()
        if self._joined:
            self._reason = LEFT
        self._wanted = self._joined = None

    @call
    def is_connected(self) -> bool:
        self._advance()
        return self._joined is not None

    @call
    def status(self) -> int:
        if self.is_connected():
            return GOT_IP
        if self._reason in (NOT_FOUND, OTHER_SECURITY):  # Even during the next attempt.
            return self._reason
        if self._reason == LEFT:
            return IDLE
        return CONNECTING if self._wanted else self._reason or IDLE

    @call
    def rssi(self) -> int:
        self._require_answer()
        self._advance()
        if self._joined is None:
            raise Refusal("Wifi Not Connected")
        return self._joined.rssi

    @call
    def addresses(self) -> list[str]:
        if not self.is_connected():
            return ["0.0.0.0"] * 4
        return ["127.0.0.1", "255.0.0.0", "127.0.0.1", "127.0.0.1"]

    @call
    def scan(self) -> tuple[int, list[tuple[str, int, int, int]]]:
        """How long the scan takes, and what it hears. Names are bytes, so they travel as hex."""
        self._require_active()
        if not self.is_connected() and self._wanted:
            return 0, []  # The driver does not scan while it joins.
        return self.scan_ms, [
            (
                point.ssid.encode(errors="surrogateescape").hex(),
                point.channel,
                point.rssi,
                _WPA2 if point.password else _OPEN,
            )
            for point in (self.networks if self.in_range else [])
        ]

    def _require_answer(self) -> None:
        if not (self.answers and self.has_power()):
            raise Refusal("Wifi Unknown Error 0xffffffff")  # The firmware gets a RuntimeError.

    def _require_active(self) -> None:
        self._require_answer()
        if not self._is_active:
            raise Refusal("Wifi Not Started")

    def _advance(self) -> None:
        """Catches up with what the radio did since it was last asked."""
        if self._joined and not self.in_range:
            self._fail(BEACON_TIMEOUT)
        if self._joined or not self._wanted or time.monotonic() < self._due:
            return
        ssid, password = self._wanted
        unlisted = AccessPoint(ssid, -55, password) if self._joins_any_name else None
        point = next((point for point in self.networks if point.ssid == ssid), unlisted)
        if point is None or not self.in_range:
            self._fail(NOT_FOUND)
        elif bool(password) != bool(point.password):
            self._fail(OTHER_SECURITY)
        elif password != point.password:
            self._fail(HANDSHAKE_TIMEOUT)
        else:
            self._joined, self._reason = point, 0

    def _fail(self, reason: int) -> None:
        self._joined, self._reason = None, reason
        if not self._retries_for_ever:
            self._wanted = None


class Dns(Part):
    """When isolated, nothing resolves but loopback addresses and the names in `names`."""

    def __init__(self, wifi: Wifi, isolated: bool) -> None:
        super().__init__()
        self.names = {"localhost"}  # These lead to 127.0.0.1.
        self.delay_ms = 0
        self.fails = False
        self.last_name = ""
        self._wifi = wifi
        self._isolated = isolated

    @call
    def look_up(self, host: str) -> tuple[int, str | None]:
        """How long the lookup takes, and what the computer should resolve in its place."""
        try:
            address = ipaddress.IPv4Address(host)
        except ValueError:
            pass
        else:
            return 0, host if address.is_loopback or not self._isolated else None
        self.last_name = host
        if self.fails or not self._wifi.answer("is_connected", []):
            return self.delay_ms, None
        if host.lower() in self.names:
            return self.delay_ms, "127.0.0.1"
        return self.delay_ms, None if self._isolated else host
