"""JSON-RPC to one server over Streamable HTTP, in whichever generation it speaks."""

import asyncio
from typing import TYPE_CHECKING

from firmware.features.mcp_client.cleaning import members
from system import jsontext, mcp_wire, text
from system.mcp_wire import EARLIER, META, MODERN
from system.net import NetError
from system.net.sse import EventParser
from system.version import VERSION
from tools_registry.tool import ToolError

if TYPE_CHECKING:
    from firmware.features.mcp_client.access import Access
    from system.net import HttpClient
    from system.net.response import Response
    from system.shapes import JsonIn

TIMEOUT_MS = 20_000
CALL_TIMEOUT_MS = 120_000
MAX_ANSWER_BYTES = 256 * 1024
_IDENTITY = {"name": "tabclaw", "version": VERSION}
_ONLY_MODERN_ERRORS = (mcp_wire.HEADER_MISMATCH, mcp_wire.MISSING_CAPABILITY)


class ServerRefusal(ToolError):
    """An answer that is not a result."""

    def __init__(self, message: str, status: int, code: object = None) -> None:
        super().__init__(message)
        self.status = status
        self.rpc_code = code
        self.challenge = ""  # Its WWW-Authenticate header.


class McpClient:
    """The session with one server, opened at the first request. With no `access`, as a stranger."""

    def __init__(self, http: HttpClient, url: str, access: Access | None) -> None:
        self.version = ""  # Until it is known.
        self.capabilities: JsonIn = {}
        self._http = http
        self._url = url
        self._access = access
        self._token = ""  # The latest that was sent.
        self._session = ""
        self._last_id = 0
        self._greeting = asyncio.Lock()

    async def request(
        self, method: str, params: JsonIn, headers: dict[str, str] | None = None
    ) -> JsonIn:
        """`headers` go only to a server of the newer generation."""
        await self.greet()
        try:
            return await self._ask(method, params, headers)
        except ServerRefusal as refusal:
            if refusal.status != 404 or not self._session:
                raise
        self.version = ""  # It has forgotten the session, and so ran nothing.
        await self.greet()
        return await self._ask(method, params, headers)

    def redacted(self, said: str) -> str:
        return said.replace(self._token, "[token]") if len(self._token) >= 8 else said

    async def greet(self) -> None:
        async with self._greeting:
            if self.version:
                return
            self.version, self._session = MODERN, ""
            try:
                if not await self._is_modern():
                    await self._initialize()
            except BaseException:
                self.version = ""
                raise

    async def _is_modern(self) -> bool:
        try:
            result = await self._ask("server/discover", {})
        except ServerRefusal as refusal:
            if refusal.rpc_code in _ONLY_MODERN_ERRORS or refusal.status in (401, 403, 429):
                raise
            return False
        versions, self.capabilities = (
            result.get("supportedVersions"),
            members(result, "capabilities"),
        )
        return isinstance(versions, list) and MODERN in versions

    async def _initialize(self) -> None:
        self.version = self._session = ""
        offer = {"protocolVersion": EARLIER[0], "capabilities": {}, "clientInfo": _IDENTITY}
        result = await self._ask("initialize", offer)
        version, self.capabilities = result.get("protocolVersion"), members(result, "capabilities")
        if version not in EARLIER:
            spoken = text.one_line(str(version), 40)
            raise ToolError(f"mcp_version: it speaks MCP {spoken}, and this device does not.")
        self.version = version
        await self._tell({"method": "notifications/initialized"})

    async def _ask(
        self, method: str, params: JsonIn, more_headers: dict[str, str] | None = None
    ) -> JsonIn:
        token = self._token = await self._access.fresh_token() if self._access else ""
        try:
            return await self._exchange(method, params, more_headers)
        except ServerRefusal as refusal:
            if not (refusal.status == 401 and self._access and await self._access.renew(token)):
                raise
            self._token = self._access.token
        return await self._exchange(method, params, more_headers)

    async def _exchange(
        self, method: str, params: JsonIn, more_headers: dict[str, str] | None
    ) -> JsonIn:
        self._last_id += 1
        id, headers = self._last_id, self._headers()
        if self.version == MODERN:
            meta = {"protocolVersion": MODERN, "clientCapabilities": {}, "clientInfo": _IDENTITY}
            params = params | {"_meta": {META + key: value for key, value in meta.items()}}
            for name, value in ({"Mcp-Method": method} | (more_headers or {})).items():
                headers[name] = mcp_wire.encode_header(value)
        body = _encoded({"id": id, "method": method, "params": params})
        is_call = method == "tools/call"
        timeout_ms = CALL_TIMEOUT_MS if is_call else TIMEOUT_MS
        exchange = self._http.request("POST", self._url, headers, body, timeout_ms, not is_call)
        async with exchange as response:
            if method == "initialize":
                self._session = response.headers.get("mcp-session-id", "")
            if response.status in (401, 403):
                raise self._denial(response)
            answer = await self._answer(response, id)
        if response.status == 200 and isinstance(answer.get("result"), dict):
            result: JsonIn = answer["result"]
            return result
        raise self._refusal(response.status, answer.get("error"))

    async def _tell(self, message: JsonIn) -> None:
        exchange = self._http.request("POST", self._url, self._headers(), _encoded(message))
        async with exchange as response:
            await response.read_all(MAX_ANSWER_BYTES)

    async def _answer(self, response: Response, id: int) -> JsonIn:
        if "text/event-stream" not in response.headers.get("content-type", "").lower():
            return _decoded(await response.read_all(MAX_ANSWER_BYTES))
        parser = EventParser()
        while piece := await response.read():
            for message in map(_decoded, parser.feed(piece)):
                if "method" not in message and message.get("id") == id:
                    return message
                if "method" in message and "id" in message:  # It waits for our answer.
                    await self._tell({"id": message["id"]} | _reply_to(message["method"]))
        raise NetError("dropped", "The server ended its stream without an answer.")

    def _headers(self) -> dict[str, str]:
        headers = {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "Authorization": self._token and "Bearer " + self._token,
            "MCP-Protocol-Version": self.version,
            "Mcp-Session-Id": self._session,
        }
        return {name: value for name, value in headers.items() if value}

    def _denial(self, response: Response) -> ServerRefusal:
        from firmware.features.mcp_client.oauth.discovery import parameter

        challenge = response.headers.get("www-authenticate", "")
        need = "a sign-in or a valid token"
        if parameter(challenge, "error") == "insufficient_scope":
            need = "a new sign-in, for more rights"
        if self._access and (scopes := parameter(challenge, "scope").split()):
            self._access.lacking = scopes
        message = f"mcp_auth: the server wants {need}. That is done in Settings > Tool servers."
        denial = ServerRefusal(message, response.status)
        denial.challenge = challenge
        return denial

    def _refusal(self, status: int, error: object) -> ServerRefusal:
        if isinstance(error, dict):
            said = text.one_line(self.redacted(str(error.get("message"))), 400)
            return ServerRefusal("mcp_error: the server said: " + said, status, error.get("code"))
        problem = f"it answered with status {status}, and not in MCP. Check its address"
        return ServerRefusal(f"mcp_protocol: {problem}, which often ends in /mcp.", status)


async def challenge_of(http: HttpClient, url: str) -> str:
    """What the server tells a stranger about signing in. Some ask only when a tool is called."""
    try:
        await McpClient(http, url, None).request("tools/list", {})
    except ServerRefusal as refusal:
        return refusal.challenge
    return ""


def _reply_to(method: object) -> JsonIn:
    refusal = {"code": mcp_wire.NO_SUCH_METHOD, "message": "This client only calls tools."}
    return {"result": {}} if method == "ping" else {"error": refusal}


def _encoded(message: JsonIn) -> bytes:
    return jsontext.dumps(message | {"jsonrpc": "2.0"}).encode()


def _decoded(data: bytes) -> JsonIn:
    try:
        message = jsontext.loads(data)
    except ValueError:
        return {}
    return message if isinstance(message, dict) else {}
