"""Keeps the device on one of its Wi-Fi networks, through the ESP32's `network.WLAN`."""

import _thread
import asyncio
import time
from typing import TYPE_CHECKING, TypedDict

from system import background, keys, log, networks, waiting
from system.errors import explain
from system.events import ERROR, SCREEN_SLEEP, WIFI
from system.rest import Rest

if TYPE_CHECKING:
    from network import WLAN, AccessPoint

    from system.events import Events
    from system.networks import Login
    from system.settings import Settings

    class Network(TypedDict):
        ssid: str
        rssi: int
        secure: bool


JOIN_TIMEOUT_MS = 20_000
FIRST_RETRY_MS = 1000
LONGEST_RETRY_MS = 30_000
MAX_NETWORKS = 30
# MicroPython has no event for a lost link, so it is looked for.
LOOK_MS = 500
ASLEEP_LOOK_MS = 10_000

_BUSY_POLL_MS = 25
_LEAVE_TIMEOUT_MS = 1000
# The driver goes on showing its last refusal during the next attempt. Believe it after this long.
_OLD_REFUSAL_MS = 5000

# `WLAN.status()` is one of MicroPython's codes, from 1000 up, or ESP-IDF's disconnect reason.
_FIRST_PROGRESS_CODE = 1000
_WRONG_PASSWORD = (2, 15, 202, 204)  # Authentication or the key handshake failed or timed out.
_NOT_FOUND = (201, 212)
_OTHER_SECURITY = (210, 211)


class Wifi:
    """The Wi-Fi link. `state` is unconfigured, connecting, online or failed, for a `reason`.

    `refusal` is why the network that was last asked for did not join. It outlasts the return to
    another.
    """

    def __init__(self, wlan: WLAN, settings: "Settings", events: "Events") -> None:
        self._wlan = wlan
        self._settings = settings
        self._events = events
        self._radio = asyncio.Lock()  # The driver cannot scan while it joins.
        self._changed = asyncio.Event()
        self._stirred = asyncio.Event()  # By that, or by the screen's sleeping or waking.
        self._rest = Rest(events)
        self._saves_power = False
        self._is_started = False
        self._is_scanning = False
        self._heard: list[AccessPoint] = []
        self._asked: Login | None = None
        self._joined: Login | None = None
        self.refusal = ""
        self.ssid: str = settings[keys.WIFI_SSID]
        self.state = "connecting" if self.ssid else "unconfigured"
        self.reason = ""
        self.ip = ""
        events.after((SCREEN_SLEEP,), self._stirred.set)

    @property
    def rssi(self) -> int | None:
        """Signal strength in dBm, while online."""
        if self.state != "online":
            return None
        try:
            return int(self._wlan.status("rssi"))
        except (OSError, RuntimeError):  # The link has just dropped, or the radio has failed.
            return None

    @property
    def is_trying(self) -> bool:
        """Until the network that was last asked for has joined or failed. An event then follows."""
        return self._asked is not None

    def join(self, ssid: str, password: str) -> None:
        """Tries this network, and stores it only once it works. If not, goes back to the others."""
        login = (
            keys.WIFI_SSID.checked(ssid, "The network's name"),
            keys.WIFI_PASSWORD.checked(password, "The password"),
        )
        self.refusal = ""
        if login != self._joined or self.state != "online":
            self._asked = login
            self._start_over(ssid)

    def store(self, ssid: str, password: str) -> None:
        """Like `join`, but it is kept even if it fails: it may be the network of another place."""
        networks.put_first(self._settings, (ssid, password), has_worked=False)
        self.join(ssid, password)

    def forget(self, ssid: str | None) -> None:
        """With None, every network."""
        networks.forget(self._settings, ssid)
        if ssid in (None, self.ssid) or self.state == "failed":
            self._asked, self.refusal = None, ""
            self._start_over(self._settings[keys.WIFI_SSID])

    async def run(self) -> None:
        retry_ms = FIRST_RETRY_MS
        while True:
            if self._changed.is_set():
                self._changed.clear()
                retry_ms = FIRST_RETRY_MS
            problem = await self._join_any()
            if self._changed.is_set():
                continue
            if self._asked:
                self._asked, self.refusal = None, problem
            if not self.ssid:
                self._enter("unconfigured")
                await self._changed.wait()
            elif problem:
                self._enter("failed", problem)
                await self._pause(retry_ms)
                retry_ms = min(2 * retry_ms, LONGEST_RETRY_MS)
            else:
                await self._stay_online()
                retry_ms = FIRST_RETRY_MS

    async def scan(self) -> list[Network]:
        """Networks in range, strongest first. Empty if the radio fails."""
        async with self._radio:
            if not self._is_scanning:  # Else share the scan that a cancelled caller left running.
                self._is_scanning = True
                try:
                    _thread.start_new_thread(self._listen, ())
                except OSError:
                    self._is_scanning = False
                    raise
            await self._finish_scan()
        return _strongest(self._heard)

    def _listen(self) -> None:
        """Runs on a thread: `WLAN.scan` blocks for seconds, with the GIL released."""
        try:
            self._start_radio()
            self._heard = self._wlan.scan()
        except (OSError, RuntimeError):
            self._heard = []
        finally:
            self._is_scanning = False

    async def _finish_scan(self) -> None:
        while self._is_scanning:
            await asyncio.sleep_ms(_BUSY_POLL_MS)

    def _start_over(self, ssid: str) -> None:
        self._changed.set()
        self._stirred.set()
        self.ssid = ssid
        self._enter("connecting" if ssid else "unconfigured")

    def _enter(self, state: str, reason: str = "", ip: str = "") -> None:
        if (state, reason) == (self.state, self.reason):
            return
        self.state, self.reason, self.ip = state, reason, ip
        log.info(f"Wi-Fi: {state} {reason or ip}".rstrip())
        self._events.emit(WIFI, {"state": state})

    def _start_radio(self) -> None:
        if not self._is_started:
            self._wlan.active(True)
            # The driver's own endless retries would hide a wrong password and block scans.
            self._wlan.config(reconnects=0)
            self._is_started = True

    async def _leave(self) -> None:
        self._wlan.disconnect()
        started = time.ticks_ms()
        while self._wlan.isconnected() and _since(started) < _LEAVE_TIMEOUT_MS:
            await asyncio.sleep_ms(_BUSY_POLL_MS)

    async def _join_any(self) -> str:
        """Returns what was wrong with the likeliest network, or nothing if one joined."""
        logins = [self._asked] if self._asked else networks.known(self._settings)
        first_problem = ""
        try:
            if len(logins) > 1:  # A hidden one is never heard, so the rest are tried too.
                heard = [each["ssid"] for each in await self.scan()]
                nearby = [each for each in logins if each[0] in heard]
                logins = nearby + [each for each in logins if each not in nearby]
            for login in logins or [("", "")]:
                async with self._radio:
                    problem = "" if self._changed.is_set() else await self._join(*login)
                if self._changed.is_set():
                    return ""
                if not (problem and first_problem):
                    self.ssid = login[0]
                if not problem:
                    self._joined = login
                    return ""
                first_problem = first_problem or problem
        except (OSError, RuntimeError) as error:
            return f"The Wi-Fi radio does not answer ({error}). Restart the device."
        return first_problem

    async def _join(self, ssid: str, password: str) -> str:
        """One attempt. Returns what went wrong, or nothing. With no name, it only leaves."""
        await self._finish_scan()
        if not self._is_started:
            await background.run(self._start_radio)  # 2 s, or 25 s if the radio is dead.
        await self._leave()
        if not ssid:
            return ""
        self._wlan.connect(ssid, password)
        old_status = self._wlan.status()
        started = time.ticks_ms()
        while not self._changed.is_set() and not self._wlan.isconnected():
            status = self._wlan.status()
            waited_ms = _since(started)
            is_refused = status < _FIRST_PROGRESS_CODE and (
                status != old_status or waited_ms > _OLD_REFUSAL_MS
            )
            if is_refused or waited_ms > JOIN_TIMEOUT_MS:
                self._wlan.disconnect()
                return _explain(status, ssid)
            await asyncio.sleep_ms(_BUSY_POLL_MS)
        return ""

    async def _stay_online(self) -> None:
        try:
            if self._joined:
                networks.put_first(self._settings, self._joined, has_worked=True)
        except OSError as error:
            self._events.emit(
                ERROR, {"text": "The network was not saved. " + explain(error).message}
            )
        self._enter("online", ip=self._wlan.ifconfig()[0])
        while not self._changed.is_set():
            if not self._wlan.isconnected():
                self._enter("connecting", "The connection was lost.")
                return
            self._save_power(self._rest.is_asleep)
            self._stirred.clear()
            await waiting.wait(self._stirred, ASLEEP_LOOK_MS if self._rest.is_asleep else LOOK_MS)

    def _save_power(self, is_wanted: bool) -> None:
        """The radio then sleeps through some beacons, which delays what arrives."""
        if is_wanted != self._saves_power:
            self._saves_power, wlan = is_wanted, self._wlan
            try:
                wlan.config(pm=wlan.PM_POWERSAVE if is_wanted else wlan.PM_PERFORMANCE)
            except (OSError, RuntimeError) as error:
                log.warning(f"The Wi-Fi radio kept its power mode ({error}).")

    async def _pause(self, duration_ms: int) -> None:
        """Sleeps, but not past a change of network."""
        try:
            await asyncio.wait_for_ms(self._changed.wait(), duration_ms)
        except asyncio.TimeoutError:
            pass


def _since(started: int) -> int:
    return time.ticks_diff(time.ticks_ms(), started)


def _explain(status: int, ssid: str) -> str:
    if status in _WRONG_PASSWORD:
        return f"{ssid} refused the password. Check it and try again."
    if status in _NOT_FOUND:
        return f"{ssid} was not found. Check its name, and that it is a 2.4 GHz network in range."
    if status in _OTHER_SECURITY:
        return f"{ssid} uses other security than expected. Check whether it needs a password."
    if status >= _FIRST_PROGRESS_CODE:
        return f"{ssid} gave no address in time. Move closer, or restart the router."
    return f"{ssid} ended the connection (reason {status}). Move closer, or restart the router."


def _strongest(heard: list[AccessPoint]) -> list[Network]:
    """One entry for each name, from the access points that `WLAN.scan` lists."""
    found: list[Network] = []
    seen = {b""}  # A hidden network has an empty name.
    for name, _bssid, _channel, rssi, security, _hidden in sorted(heard, key=lambda ap: -ap[3]):
        if name in seen:
            continue
        seen.add(name)
        try:
            found.append({"ssid": name.decode(), "rssi": rssi, "secure": security != 0})
        except UnicodeError:
            pass  # It could be neither shown nor stored.
    return found[:MAX_NETWORKS]
