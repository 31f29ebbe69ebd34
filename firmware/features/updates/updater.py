"""The updater: it checks for an update and installs it. Each change of state is an event."""

import asyncio
from typing import TYPE_CHECKING, Awaitable, Callable

from firmware.features.updates.declared import KEYS_CHANGED, UPDATE, UPDATE_FEED
from system.errors import Failure, explain
from system.events import SETTINGS_CHANGED
from system.signed import trusted_keys
from system.version import VERSION

if TYPE_CHECKING:
    from agent.agent import Agent
    from firmware.features.updates.feed import Release
    from firmware.features.updates.trial import UpdateTrial
    from system.events import Events, SettingsChanged
    from system.net import HttpClient
    from system.settings import Settings

_WORKING = ("checking", "downloading", "verifying", "waiting", "restarting", "trial")
_LOOK_EVERY_MS = 250
_LAST_FRAME_MS = 200


class Updater:
    """An update's progress: `state` is idle, current, available, failed, or a busy one."""

    def __init__(
        self,
        trial: UpdateTrial,
        board: str,
        http: HttpClient,
        agent: Agent,
        settings: Settings,
        events: Events,
    ) -> None:
        self.trial = trial
        self.state = "trial" if trial.is_running else "idle"
        self.percent = 0
        self.release: Release | None = None
        self.error: Failure | None = None
        self._installing: asyncio.Task[None] | None = None
        self._board = board
        self._http = http
        self._agent = agent
        self._settings = settings
        self._events = events
        events.after((KEYS_CHANGED,), self._forget)
        events.on(SETTINGS_CHANGED, self._follow_feed)

    @property
    def is_busy(self) -> bool:
        return self.state in _WORKING

    @property
    def is_set_up(self) -> bool:
        has_feed = bool(self._settings[UPDATE_FEED])
        return has_feed and any(key["purpose"] == "firmware" for key in trusted_keys())

    def describe(self) -> dict[str, object]:
        facts: dict[str, object] = {"state": self.state, "percent": self.percent, "fw": VERSION}
        facts["last"] = self.trial.record or None
        if release := self.release:
            names = ("version", "size", "notes", "signer")
            facts["release"] = {name: getattr(release, name) for name in names}
        if self.error:
            facts |= {"err": self.error.code, "detail": self.error.message}
        return facts

    async def settle(self) -> None:
        try:
            await self.trial.settle()
        finally:
            self._enter("idle")

    async def check(self) -> None:
        if not self.is_busy:
            self.release = None
            self._enter("checking")
            await self._attempt(self._check)

    def install(self, release: Release) -> None:
        """`release` is the one that the person saw. It goes on while they are elsewhere."""
        if self.release and self.release.sha256 == release.sha256 and not self.is_busy:
            self._enter("downloading")
            work = self._attempt(lambda: self._install(release))
            self._installing = asyncio.create_task(work)

    def cancel(self) -> None:
        if self._installing and self.state in ("downloading", "verifying", "waiting"):
            self._installing.cancel()
            self._enter("available")

    def _follow_feed(self, changed: SettingsChanged) -> None:
        if UPDATE_FEED.key in changed["keys"]:
            self._forget()

    def _forget(self) -> None:
        """The feed or the keys have changed, so what was found is no longer vouched for."""
        self.cancel()
        if not self.is_busy:
            self.release = None
            self._enter("idle")

    async def _check(self) -> None:
        from firmware.features.updates import feed

        if not self.is_set_up:
            raise Failure("not_set_up", "No feed and key are set. Run “tabclaw release trust”.")
        release = await feed.latest(self._http, self._settings[UPDATE_FEED], self._board)
        offered, running = feed.numbers(release.version), feed.numbers(VERSION)
        if offered < running:
            raise Failure("older", f"The feed offers {release.version}, older than {VERSION}.")
        self.release = release if offered > running else None
        self._enter("available" if self.release else "current")

    async def _install(self, release: Release) -> None:
        from firmware.features.updates import feed
        from firmware.features.updates.slot import SpareSlot

        slot = SpareSlot(release, lambda percent: self._enter(self.state, percent))
        await feed.fetch(self._http, release.url, slot.receive)
        self._enter("verifying")
        await slot.verify()
        while self._agent.turns:
            self._enter("waiting", 100)
            await asyncio.sleep_ms(_LOOK_EVERY_MS)
        self._enter("restarting", 100)
        await asyncio.sleep_ms(_LAST_FRAME_MS)
        self.trial.begin(release.version, slot)

    async def _attempt(self, work: Callable[[], Awaitable[None]]) -> None:
        try:
            await work()
        except Exception as error:
            self._enter("failed", error=explain(error, "the update"))

    def _enter(self, state: str, percent: int = 0, error: Failure | None = None) -> None:
        if (state, percent, error) != (self.state, self.percent, self.error):
            self.state, self.percent, self.error = state, percent, error
            self._events.emit(UPDATE, {"state": state, "percent": percent})
