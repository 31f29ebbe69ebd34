"""The core's parts. Only a feature's `attach` and a page's `build` see them all together."""

import asyncio
from typing import TYPE_CHECKING, Awaitable, TypeVar, cast

from agent.agent import Agent
from agent.backlog import Backlog
from agent.hooks import Hooks
from agent.providers.model import Model
from apps.runtime.records import APP_RECORDS, APP_STATE
from channels.serial.line import SerialLine
from firmware.doctor import Doctor
from memory.conversations import Conversations
from system import log, sealed
from system.clock import Clock
from system.events import ERROR, Events
from system.net import HttpClient, Resolver
from system.settings import Settings
from system.wifi import Wifi
from tools_registry.approvals import Approvals
from tools_registry.audit import Audit
from tools_registry.commands import Commands
from tools_registry.grants import GRANTS, Grants
from tools_registry.registry import Registry
from ui.page import Page
from ui.shell import Shell

if TYPE_CHECKING:
    from apps.parts import AppParts
    from boards.board import Board
    from channels.parts import ChannelParts
    from firmware.attempt import Attempt
    from firmware.feature import Feature
    from ui.parts import ScreenParts

    Offer = TypeVar("Offer")


class SafeParts:
    """The parts that safe mode has too."""

    def __init__(self, board: Board, attempt: Attempt, features: list[Feature]) -> None:
        self.board = board
        self.attempt = attempt
        sealed.is_on_trial = lambda: attempt.is_on_trial
        self.stopped: list[str] = []  # The services that a fault has ended.
        self.files = [APP_STATE, APP_RECORDS, GRANTS]
        self.files += [each for feature in features for each in feature.files]
        self.events = Events()
        declared = [each for feature in features for each in feature.declarations]
        self.settings = Settings(self.events, declared)
        self.clock = Clock(board.rtc, self.settings, self.events)
        self.wifi = Wifi(board.wlan, self.settings, self.events)
        self.resolver = Resolver(board.getaddrinfo)
        self.http = HttpClient(self.resolver, self.clock, lambda: self.wifi.state == "online")
        self.conversations = Conversations(self.clock, self.events)
        self.model = Model(self.http, self.settings)
        self.hooks = Hooks()
        self.audit = Audit(self.clock)
        self.grants = Grants()
        self.approvals = Approvals(self.settings, self.grants, self.audit)
        self.registry = Registry(self.hooks, self.approvals, self.settings)
        self.agent = Agent(
            self.model, self.registry, self.hooks, self.conversations, self.settings, self.events
        )
        self.backlog = Backlog(self.agent, self.conversations, self.events)
        self.commands = Commands()
        self.serial = SerialLine(self.commands)
        self.doctor = Doctor()
        self.shell = Shell(board.display, board.touch, board.keyboard, self.events, Page, self)
        self._offers: dict[type, object] = {}

    def offer(self, offered: object) -> None:
        """Keeps what a feature's `attach` returned, for `feature` to give."""
        self._offers[type(offered)] = offered

    def feature(self, kind: type[Offer]) -> Offer:
        """The object of this class that a feature's `attach` returned."""
        return cast("Offer", self._offers[kind])

    def serve(self, name: str, service: Awaitable[None]) -> None:
        """Starts a task that runs for as long as the device does."""
        asyncio.create_task(self._guard(name, service))

    async def _guard(self, name: str, service: Awaitable[None]) -> None:
        """One failed service leaves the others running, so the owner can still reach the device."""
        try:
            await service
        except Exception as error:
            log.exception(name + " stopped", error)
            self.stopped.append(name)
            self.events.emit(ERROR, {"text": f"A fault stopped the {name}. Restart the device."})


class Parts(SafeParts):
    """All of the core's parts."""

    def __init__(self, board: Board, attempt: Attempt, features: list[Feature]) -> None:
        # Imported here, so that a fault in one of them cannot keep safe mode from starting.
        from apps.runtime.supervisor import Supervisor
        from channels.dispatcher import Dispatcher
        from channels.lan.lan import Lan
        from channels.link import Facilities
        from channels.manager import ChannelManager
        from channels.people import People
        from drivers.access import card_slot
        from drivers.audio.path import Audio
        from drivers.camera.broker import Camera
        from drivers.imu.motion import Motion
        from firmware.delivery import Delivery
        from system.card import Card
        from system.secrets import Secrets
        from system.shares import Shares
        from ui.activity import Activity

        super().__init__(board, attempt, features)
        events, conversations = self.events, self.conversations
        self.secrets = Secrets(events)
        self.activity = Activity(self.shell, self.agent, self.approvals, conversations)
        self.card = Card(card_slot(board.devices), events)
        self.camera = Camera(board.devices, self.card, self.clock, events)
        self.audio = Audio(board.devices, self.settings, events)
        self.imu = Motion(events)
        self.apps = Supervisor(
            events, self.shell, self.approvals.consent, self.registry.is_service_off
        )
        self.delivery = Delivery(self.agent, conversations, events, self.shell)
        self.people = People(events, self.clock)
        self.grants.paired = self.people.with_id
        self.shares = Shares()
        self.lan = Lan(board.listen_at, self.http.sockets, self.people, self.wifi, self.commands)
        self.dispatcher = Dispatcher(
            self.agent, conversations, self.approvals, self.people, self.settings, events
        )
        facilities = Facilities(self.settings, self.approvals, self.card, self.commands)
        self.channels = ChannelManager(self.dispatcher, self.http, facilities)


if TYPE_CHECKING:

    def _views(safe: SafeParts, parts: Parts) -> tuple[ScreenParts, AppParts, ChannelParts]:
        """Has mypy check that the pages of the lower layers get what they expect."""
        return safe, parts, parts
