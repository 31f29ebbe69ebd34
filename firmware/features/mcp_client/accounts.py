"""The sign-ins that are kept. Their file is read when one is first wanted."""

import asyncio
from typing import TYPE_CHECKING

from firmware.features.mcp_client.declared import ACCOUNTS
from system.events import SETTINGS_CHANGED

if TYPE_CHECKING:
    from system.events import Events
    from system.net import HttpClient
    from system.shapes import JsonIn


class Accounts:
    def __init__(self, http: HttpClient, events: Events) -> None:
        self._http = http
        self._events = events
        self._loaded: dict[str, JsonIn] | None = None

    def get(self, name: str, url: str) -> JsonIn:
        """Empty if it has none, or has one that was for another address."""
        account = self._all().get(name, {})
        return account if account.get("url") == url else {}

    def put(self, name: str, account: JsonIn) -> None:
        """It holds even if the flash refuses it, as the tokens before it no longer work."""
        before = self._all().get(name, {})
        self._all()[name] = account
        if bool(before.get("access")) != bool(account.get("access")):
            self._events.emit(SETTINGS_CHANGED, {"keys": ["mcp_servers"]})
        ACCOUNTS.save({"servers": {key: each for key, each in self._all().items() if each}})

    def drop(self, name: str) -> None:
        """Tells the service too, if it takes that."""
        if account := self._all().get(name):
            self.put(name, {})
            if account["access"] and account["revocation_endpoint"]:
                from firmware.features.mcp_client.oauth.tokens import revoke

                asyncio.create_task(revoke(self._http, account))

    def _all(self) -> dict[str, JsonIn]:
        if self._loaded is None:
            self._loaded = ACCOUNTS.load().get("servers", {})
        return self._loaded
