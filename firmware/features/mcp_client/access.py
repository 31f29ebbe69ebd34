"""The token for one server: the one that the owner typed, or that of a sign-in, kept fresh."""

import asyncio
from typing import TYPE_CHECKING

from system import log
from system.errors import Failure, explain

if TYPE_CHECKING:
    from firmware.features.mcp_client.accounts import Accounts
    from system.net import HttpClient
    from system.shapes import JsonIn


class Access:
    def __init__(
        self, http: HttpClient, accounts: Accounts, name: str, url: str, typed_token: str
    ) -> None:
        self.name = name
        self.url = url
        self.lacking: list[str] = []  # Scopes that the server has missed, for the next sign-in.
        self._http = http
        self._accounts = accounts
        self._typed_token = typed_token
        self._renewed: asyncio.Event | None = None  # While a renewal is under way.
        self._failure: Failure | None = None  # Of the last renewal.

    @property
    def account(self) -> JsonIn:
        return self._accounts.get(self.name, self.url)

    @property
    def token(self) -> str:
        return str(self.account.get("access") or self._typed_token)

    def keep(self, account: JsonIn) -> None:
        self._accounts.put(self.name, account | {"url": self.url})

    async def fresh_token(self) -> str:
        if 0 < self.account.get("renew_at", 0) <= self._http.clock.now():
            await self.renew(self.token)
        return self.token

    async def renew(self, stale: str) -> bool:
        """Whether there is now another token to try. Those who ask at once share one renewal."""
        if self.token == stale and self.account.get("refresh"):
            if not self._renewed:
                self._renewed = asyncio.Event()
                # A task of its own, as a turn that is stopped must not lose a rotated token.
                asyncio.create_task(self._renew(self._renewed))
            await self._renewed.wait()
            if self._failure:
                raise Failure("mcp_auth", "the sign-in was not renewed.", self._failure.message)
        return self.token not in (stale, "")

    async def _renew(self, renewed: asyncio.Event) -> None:
        from firmware.features.mcp_client.oauth.tokens import obtain

        account, self._failure = self.account, None
        grant = {"grant_type": "refresh_token", "refresh_token": account.get("refresh", "")}
        try:
            try:
                after = await obtain(self._http, account, grant)
            except Failure as error:
                if error.code != "grant_ended":
                    raise
                after = account | {"access": "", "refresh": "", "renew_at": 0}
            if self.account is account:  # Or the owner has signed out, or in, meanwhile.
                self.keep(after)
        except OSError as error:
            log.warning("A tool server's new token was not saved. " + explain(error).message)
        except Exception as error:
            self._failure = explain(error, "a renewal")
        finally:
            self._renewed = None
            renewed.set()
