"""One sign-in: the device prepares it, and the owner's browser brings back its code."""

import asyncio
import hashlib
import os
from typing import TYPE_CHECKING, Callable

from channels.lan.routes import read_json
from channels.lan.site import Site
from channels.web.page import add_assets, static_file
from firmware.features.mcp_client.oauth import discovery, registration, tokens, wire
from firmware.features.mcp_client.oauth.wire import failed, listed, words
from system.errors import Failure, explain
from system.net import parse_url

if TYPE_CHECKING:
    from channels.lan.lan import Lan
    from channels.lan.routes import HttpRequest, Routes
    from firmware.features.mcp_client.access import Access
    from system.net import HttpClient
    from system.shapes import JsonIn

LIFETIME_S = 600
PATH = "/oauth"
_LAST_WORD_S = 5  # For the browser to be told how it ended.
_MAX_BODY_BYTES = 16 * 1024


class SignIn:
    """It holds the LAN server open from `begin` until it has ended, well or badly."""

    def __init__(self, http: HttpClient, lan: Lan, access: Access) -> None:
        self.access = access
        self._key = _random()  # OAuth's `state`. It also opens the page.
        self._url = ""  # Of the service's own page.
        self.problem = ""
        self.ended = asyncio.Event()
        self._http = http
        self._lan = lan
        self._verifier = _random()
        self._account: JsonIn = {}
        self._needs_issuer = False
        self._is_answered = False
        self._serving: asyncio.Task[None] | None = None

    @property
    def page(self) -> str:
        """Where a browser starts. It thus meets the device's certificate before it has a code."""
        return f"{self._lan.url}{PATH}#{self._key}"

    async def begin(self, challenge: str, client_id: str, secret: str) -> None:
        server, before = parse_url(self.access.url), self.access.account
        authority = await discovery.discover(self._http, server, challenge)
        same = before if before.get("issuer") == authority.issuer else {}
        scopes = words(same, "scope").split() + authority.scopes + self.access.lacking
        if scopes and "offline_access" in listed(authority.metadata, "scopes_supported"):
            scopes.append("offline_access")
        scope = " ".join(sorted(set(scopes)))
        if not client_id and same and same["client"].get("is_given"):
            client_id, secret = same["client"]["id"], same["client"]["secret"]
        redirect = await self._listen() + PATH + "/callback"
        if client_id:
            client = registration.given(authority, client_id, secret, redirect)
        else:  # Anew each time: the device's address changes, and services forget.
            client = await registration.register(self._http, authority, redirect, scope)
        self._account = {
            "issuer": authority.issuer,
            "resource": authority.resource,
            "token_endpoint": authority.endpoints["token"],
            "revocation_endpoint": authority.endpoints["revocation"],
            "client": client,
            "scope": scope,
        }
        supported = authority.metadata.get("authorization_response_iss_parameter_supported")
        self._needs_issuer = supported is True
        fields = {
            "response_type": "code",
            "client_id": client["id"],
            "redirect_uri": client["redirect"],
            "state": self._key,
            "code_challenge": _url_safe(hashlib.sha256(self._verifier.encode()).digest()),
            "code_challenge_method": "S256",
            "resource": authority.resource,
            "scope": scope,
        }
        start = authority.endpoints["authorization"]
        self._url = start + ("&" if "?" in start else "?") + wire.query(fields)

    def _require_open(self, key: str) -> None:
        if key != self._key or self._is_answered or self.ended.is_set() or not self._url:
            raise Failure("not_found", "This sign-in is over, or was not begun here. Start again.")

    async def _finish(self, answer: JsonIn) -> None:
        """`answer` is the query with which the service sent the browser back."""
        self._require_open(words(answer, "state"))
        self._is_answered = True
        try:
            issuer = answer.get("iss")
            if issuer != self._account["issuer"] and (self._needs_issuer or issuer is not None):
                raise failed("The answer is not from the service that was asked.")
            if not (code := words(answer, "code")):
                raise failed(f"The service did not let the device in: {wire.reason(answer)}.")
            grant = {
                "grant_type": "authorization_code",
                "code": code,
                "redirect_uri": self._account["client"]["redirect"],
                "code_verifier": self._verifier,
            }
            account = await tokens.obtain(self._http, self._account, grant)
            if self.ended.is_set():
                raise failed(self.problem)
            self.access.keep(account)
            self._end("")
        except (Failure, OSError) as error:
            self._end(explain(error).message)
            raise
        finally:
            self._end("It was cut short.")

    def cancel(self) -> None:
        self._end("It was called off.")
        if self._serving:
            self._serving.cancel()

    def _end(self, problem: str) -> None:
        if not self.ended.is_set():
            self.problem = problem
            self.ended.set()

    async def _listen(self) -> str:
        """Gives the device's address."""
        ready = asyncio.Event()
        self._serving = asyncio.create_task(self._serve(ready.set))
        asyncio.create_task(self._close_in_time())
        await ready.wait()
        if self.ended.is_set() or not self._lan.url:
            raise failed(self.problem or "Wi-Fi is not connected.")
        return self._lan.url

    async def _serve(self, on_ready: Callable[[], object]) -> None:
        site = Site(PATH, self._add_routes, None, _MAX_BODY_BYTES)
        try:
            await self._lan.serve(site, Site("/static", add_assets, None), on_ready=on_ready)
        except Failure as error:
            self._end(error.message)
        finally:
            on_ready()

    def _add_routes(self, routes: Routes) -> None:
        @routes.route("GET " + PATH)
        @routes.route(f"GET {PATH}/callback")
        async def page(request: HttpRequest) -> object:
            return await static_file(request, "sign_in.html")

        @routes.post(PATH + "/start")
        async def start(request: HttpRequest) -> object:
            self._require_open(words(await read_json(request), "key"))
            is_pasted = self._account["client"]["redirect"] == registration.LOOPBACK
            return {"name": self.access.name, "url": self._url, "is_pasted": is_pasted}

        @routes.post(PATH + "/finish")
        async def finish(request: HttpRequest) -> object:
            await self._finish(await read_json(request))
            return {"name": self.access.name}

    async def _close_in_time(self) -> None:
        try:
            await asyncio.wait_for(self.ended.wait(), LIFETIME_S)
        except asyncio.TimeoutError:
            self._end(f"Nobody signed in within {LIFETIME_S // 60} minutes.")
        await asyncio.sleep(_LAST_WORD_S)
        self.cancel()


def _random() -> str:
    return _url_safe(os.urandom(32))


def _url_safe(data: bytes) -> str:
    return wire.base64(data).rstrip("=").replace("+", "-").replace("/", "_")
