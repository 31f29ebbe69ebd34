"""The owner's MCP servers. None is contacted until its group is loaded, or it is tested."""

from typing import TYPE_CHECKING, TypedDict

from agent.hooks import Hook
from firmware.features.mcp_client.accounts import Accounts
from firmware.features.mcp_client.declared import SERVERS
from system import text
from system.errors import Failure
from system.events import SETTINGS_CHANGED
from system.net import NetError, parse_url
from system.setting import SettingError
from tools_registry.tool import Group

if TYPE_CHECKING:
    from agent.turn import Turn
    from channels.lan.lan import Lan
    from firmware.features.mcp_client.access import Access
    from firmware.features.mcp_client.oauth.sign_in import SignIn
    from system.events import Events
    from system.net import HttpClient
    from tools_registry.grants import Grants
    from tools_registry.registry import Registry
    from tools_registry.tool import Tool

    class ServerFacts(TypedDict):
        name: str
        origin: str
        summary: str
        has_token: bool
        signed_in: bool


MAX_SERVERS = 8
MAX_NAME_CHARS = 16
MAX_SUMMARY_BYTES = 48  # It is in every request.
MAX_TOKEN_CHARS = 4096
PREFIX = "mcp_"
_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyz0123456789-"


class Servers(Hook):
    """The stored servers, each of which is a group of tools."""

    def __init__(
        self, http: HttpClient, lan: Lan, registry: Registry, grants: Grants, events: Events
    ) -> None:
        self._http = http
        self._lan = lan
        self._registry = registry
        self._grants = grants
        self._events = events
        stored: dict[str, dict[str, str]] = SERVERS.load().get("servers", {})
        # One has no address if the device's key was lost.
        self._servers = {name: server for name, server in stored.items() if "url" in server}
        self._accounts = Accounts(http, events)
        self._accesses: dict[str, Access] = {}
        self._sign_in: SignIn | None = None
        self._found: dict[str, tuple[str, bool]] = {}  # Its protocol, and if it has resources.
        for name in self._servers:
            self._register(name)

    def all(self) -> list[ServerFacts]:
        """Without the token, and without the address's path, which can hold one too."""
        return [
            {
                "name": name,
                "origin": parse_url(server["url"]).origin,
                "summary": server["summary"],
                "has_token": bool(server["token"]),
                "signed_in": bool(self._accounts.get(name, server["url"]).get("access")),
            }
            for name, server in sorted(self._servers.items())
        ]

    def add(self, name: str, url: str, token: str, summary: str) -> str:
        """Returns the name as it is stored. It takes the place of any server of that name."""
        name, token = _stored_name(name), token.strip()
        token = token[7:].strip() if token.lower().startswith("bearer ") else token
        if not 0 < len(name) <= MAX_NAME_CHARS or name.encode().strip(_NAME_BYTES):
            rule = f"A name has 1 to {MAX_NAME_CHARS} letters a to z, digits or -."
            raise SettingError(rule, field="name")
        if len(token) > MAX_TOKEN_CHARS or not all(" " < each <= "~" for each in token):
            rule = f"A token is one word of at most {MAX_TOKEN_CHARS} ASCII characters."
            raise SettingError(rule, field="token")
        if name not in self._servers and len(self._servers) >= MAX_SERVERS:
            raise SettingError(f"There are {MAX_SERVERS} servers already. Remove one first.")
        try:
            url = str(parse_url(url))
        except NetError as error:
            raise SettingError(error.message, field="url")
        summary = text.one_line(summary, MAX_SUMMARY_BYTES)
        if url != self._servers.get(name, {}).get("url"):
            self._revoke(name)
        self._accesses.pop(name, None)
        self._save(self._servers | {name: {"url": url, "token": token, "summary": summary}})
        self._register(name)
        return name

    def require_new(self, name: str) -> None:
        """For a form, whose owner would not expect to lose a server's token by it."""
        if _stored_name(name) in self._servers:
            raise SettingError("There is a server of that name already.", field="name")

    def remove(self, name: str) -> None:
        self._require(name, "bad_value")
        self._revoke(name)
        self._save({other: server for other, server in self._servers.items() if other != name})
        self._registry.remove_group(PREFIX + name)

    async def test(self, name: str) -> tuple[str, list[str], bool]:
        """The version of MCP that it speaks, its tools' names, and whether it has resources."""
        self._require(name, "test_failed")
        try:
            tools = await self._registry.fetch(PREFIX + name)
        except Failure as error:
            said = error.message
            raise Failure("test_failed", said[:1].upper() + said[1:])
        protocol, has_resources = self._found[name]
        return protocol, [tool.name for tool in tools[: len(tools) - has_resources]], has_resources

    async def sign_in(self, name: str, client_id: str = "", secret: str = "") -> SignIn:
        """Begins one, in the place of any other. The owner's browser does the rest."""
        from firmware.features.mcp_client.client import challenge_of
        from firmware.features.mcp_client.oauth.sign_in import SignIn

        self._require(name, "bad_value")
        if self._sign_in:
            self._sign_in.cancel()
        access = self._access(name)
        sign_in = self._sign_in = SignIn(self._http, self._lan, access)
        try:
            challenge = await challenge_of(self._http, access.url)
            await sign_in.begin(challenge, client_id.strip(), secret.strip())
        except BaseException:
            sign_in.cancel()
            raise
        return sign_in

    def sign_out(self, name: str) -> None:
        if self._sign_in and self._sign_in.access.name == name:
            self._sign_in.cancel()
        self._accounts.drop(name)

    async def before_turn(self, turn: Turn) -> str | None:
        """After a restart, gets back the tools that this conversation had loaded."""
        problems = []
        for name in turn.conversation.listed("groups") if self._servers else ():
            if name.startswith(PREFIX) and self._registry.is_unfetched(name):
                try:
                    await self._registry.fetch(name)
                except Failure as error:  # Unloaded, so that it cannot slow every later turn.
                    groups = turn.conversation.listed("groups")
                    turn.conversation.update(groups=[each for each in groups if each != name])
                    problems.append(f"The tool group {name} is no longer loaded ({error.coded})")
        return "\n".join(problems)

    def _register(self, name: str) -> None:
        server = self._servers[name]

        async def fetch() -> list[Tool]:
            from firmware.features.mcp_client import client, remote

            link = client.McpClient(self._http, server["url"], self._access(name))
            tools = await remote.fetch(link, name, PREFIX + name)
            self._found[name] = link.version, "resources" in link.capabilities
            return tools

        summary = server["summary"] or "an MCP server's tools"
        self._registry.add_group(Group(PREFIX + name, summary, [], fetch))

    def _access(self, name: str) -> Access:
        from firmware.features.mcp_client.access import Access

        url, token = self._servers[name]["url"], self._servers[name]["token"]
        return self._accesses.setdefault(name, Access(self._http, self._accounts, name, url, token))

    def _revoke(self, name: str) -> None:
        """The sign-in, and what was always allowed, were for the server that had this name."""
        self.sign_out(name)
        for grant in self._grants.always:
            if grant.startswith(f"{PREFIX}{name}_"):
                self._grants.revoke(grant)

    def _require(self, name: str, code: str) -> None:
        if name not in self._servers:
            raise Failure(code, "There is no server of that name.")

    def _save(self, servers: dict[str, dict[str, str]]) -> None:
        SERVERS.save({"servers": servers})
        self._servers = servers
        self._events.emit(SETTINGS_CHANGED, {"keys": ["mcp_servers"]})


def _stored_name(name: str) -> str:
    return "-".join(name.lower().replace("_", " ").split())
