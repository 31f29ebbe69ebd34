"""The official SDK's server with its own OAuth routes, over a provider that keeps all in memory."""

import secrets
import socket
import threading
from html import escape
from urllib.parse import parse_qsl

from tests.firmware.features.mcp_client.conftest import make_app
from tests.harness.device import wait_for


class Provider:
    """It rotates both tokens, and binds them to the resource that was asked for."""

    def __init__(self, origin):
        self.origin = origin
        self.issuer = origin  # What its redirects name.
        self.takes_only_loopback = False
        self.clients, self.codes, self.access, self.refresh = {}, {}, {}, {}
        self.issued = []  # Every secret.
        self.consents = {}

    def secret(self):
        self.issued.append(secrets.token_urlsafe(24))
        return self.issued[-1]

    async def get_client(self, client_id):
        return self.clients.get(client_id)

    async def register_client(self, client):
        from mcp.server.auth.provider import RegistrationError

        if self.takes_only_loopback and client.redirect_uris[0].scheme != "http":
            raise RegistrationError("invalid_redirect_uri", "Only loopback")
        self.clients[client.client_id] = client

    async def authorize(self, client, params):
        from mcp.server.auth.provider import AuthorizationCode, construct_redirect_uri

        code = self.secret()
        fields = params.model_dump(exclude={"state"})
        self.codes[code] = AuthorizationCode(
            code=code, client_id=client.client_id, expires_at=2**32, **fields
        )
        self.consents = {
            answer: construct_redirect_uri(
                str(params.redirect_uri), state=params.state, iss=self.issuer, **more
            )
            for answer, more in (("Allow", {"code": code}), ("Deny", {"error": "access_denied"}))
        }
        return self.origin + "/consent"

    async def load_authorization_code(self, client, code):
        return self.codes.get(code)

    async def exchange_authorization_code(self, client, code):
        return self._issue(self.codes.pop(code.code))

    async def load_refresh_token(self, client, token):
        return self.refresh.get(token)

    async def exchange_refresh_token(self, client, token, scopes):
        return self._issue(token)

    async def load_access_token(self, token):
        return self.access.get(token)

    async def revoke_token(self, token):
        self.access, self.refresh = {}, {}

    def _issue(self, grant):
        from mcp.server.auth.provider import AccessToken, RefreshToken
        from mcp.shared.auth import OAuthToken

        about = grant.model_dump(include={"client_id", "scopes", "resource"})
        access, refresh = self.secret(), self.secret()
        self.access = {access: AccessToken(token=access, **about)}
        self.refresh = {refresh: RefreshToken(token=refresh, **about)}
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=3600)


class GuardedServer:
    """`answers` has a status, a body and headers for a path, in the place of the SDK's."""

    def __init__(self, registers=True):
        import uvicorn
        from mcp.server.auth import settings

        self._socket = socket.create_server(("127.0.0.1", 0))
        self.origin = f"http://127.0.0.1:{self._socket.getsockname()[1]}"
        self.url = self.origin + "/mcp"
        self.provider = Provider(self.origin)
        self.answers = {}
        self.token_requests = []
        scopes = ["home", "locks", "offline_access"]
        auth = settings.AuthSettings(
            issuer_url=self.origin,
            resource_server_url=self.url,
            validate_token_resource=True,
            required_scopes=["home"],
            client_registration_options={"enabled": registers, "valid_scopes": scopes},
            revocation_options={"enabled": True},
        )
        self._app = make_app(True, auth=auth, auth_server_provider=self.provider)
        self._server = uvicorn.Server(uvicorn.Config(self, log_level="critical", ws="none"))
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],))
        self._thread.start()
        wait_for(lambda: self._server.started)

    def close(self):
        self._server.should_exit = True
        self._thread.join()
        self._socket.close()

    async def __call__(self, scope, receive, send):
        from starlette.responses import HTMLResponse, JSONResponse

        async def recording():
            message = await receive()
            if scope.get("path") == "/token" and message.get("body"):
                self.token_requests.append(dict(parse_qsl(message["body"].decode())))
            return message

        app = self._app
        if scope.get("path") == "/consent":
            links = self.provider.consents.items()
            app = HTMLResponse("".join(f'<a href="{escape(to)}">{text}</a> ' for text, to in links))
        elif scope.get("path") in self.answers:
            status, body, headers = self.answers[scope["path"]]
            app = JSONResponse(body, status, headers)
        await app(scope, recording, send)
