"""Keeps the device on the stored Wi-Fi network, through the ESP32's `network.WLAN`."""

import _thread
import asyncio
import time
from typing import TYPE_CHECKING, TypedDict

from system import background, keys, log, waiting
from system.events import SCREEN_SLEEP, SETTINGS_CHANGED, WIFI
from system.rest import Rest

if TYPE_CHECKING:
    from network import WLAN, AccessPoint

    from system.events import Events, SettingsChanged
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
    """The Wi-Fi link. `state` is unconfigured, connecting, online or failed, for a `reason`."""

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
        self.ssid: str = settings[keys.WIFI_SSID]
        self.state = "connecting" if self.ssid else "unconfigured"
        self.reason = ""
        self.ip = ""
        events.on(SETTINGS_CHANGED, self._follow_settings)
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

    async def run(self) -> None:
        retry_ms = FIRST_RETRY_MS
        while True:
            if self._changed.is_set():
                self._changed.clear()
                retry_ms = FIRST_RETRY_MS
            try:
                async with self._radio:
                    problem = await self._join()
            except (OSError, RuntimeError) as error:
                problem = f"The Wi-Fi radio does not answer ({error}). Restart the device."
            if self._changed.is_set():
                continue
            if not self.ssid:
                await self._pause(LONGEST_RETRY_MS)
            elif problem:
                self._enter("failed", problem)
                await self._pause(retry_ms)
                retry_ms = min(2 * retry_ms, LONGEST_RETRY_MS)
            else:
                await self._stay_online()
                retry_ms = FIRST_RETRY_MS

    def retry(self) -> None:
        """After a failure, tries again now. Storing the same network again changes no setting."""
        if self.state == "failed":
            self._changed.set()
            self._enter("connecting")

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

    def _follow_settings(self, event: SettingsChanged) -> None:
        if keys.WIFI_SSID.key in event["keys"] or keys.WIFI_PASSWORD.key in event["keys"]:
            self._changed.set()
            self._stirred.set()
            self.ssid = self._settings[keys.WIFI_SSID]
            self._enter("connecting" if self.ssid else "unconfigured")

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

    async def _join(self) -> str:
        """One attempt. Returns what went wrong, or nothing."""
        await self._finish_scan()
        if not self._is_started:
            await background.run(self._start_radio)  # 2 s, or 25 s if the radio is dead.
        await self._leave()
        if not self.ssid:
            return ""
        self._wlan.connect(self.ssid, self._settings[keys.WIFI_PASSWORD])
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
                return _explain(status, self.ssid)
            await asyncio.sleep_ms(_BUSY_POLL_MS)
        return ""

    async def _stay_online(self) -> None:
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
        """Sleeps, but not past a change of the stored network."""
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
    networks: list[Network] = []
    seen = {b""}  # A hidden network has an empty name.
    for name, _bssid, _channel, rssi, security, _hidden in sorted(heard, key=lambda ap: -ap[3]):
        if name in seen:
            continue
        seen.add(name)
        try:
            networks.append({"ssid": name.decode(), "rssi": rssi, "secure": security != 0})
        except UnicodeError:
            pass  # It could be neither shown nor stored.
    return networks[:MAX_NETWORKS]
