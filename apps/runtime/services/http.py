"""claw.http: requests to the sites that the person has allowed."""

from typing import TYPE_CHECKING, Any

from apps.runtime import checks
from apps.runtime.services.pace import Pace
from system.net import METHODS, parse_url
from system.net.secret_request import SecretRequest, as_json

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from system.net import HttpClient
    from system.secrets import Secrets
    from system.shapes import JsonOut

MAX_BODY_BYTES = 48 * 1024
MAX_SENT_BYTES = 32 * 1024
MAX_URL_BYTES = 2000
TIMEOUT_MS = 20_000


class ClawHttp:
    """One run's requests."""

    CALLS = ("get", "post", "request")

    def __init__(self, run: Run, client: HttpClient, secrets: Secrets) -> None:
        self._run = run
        self._client = client
        self._secrets = secrets
        self._pace = Pace(burst=10, then_every_ms=500)

    async def get(self, url: object, headers: object = None) -> JsonOut:
        return await self.request("GET", url, headers=headers)

    async def post(
        self, url: object, body: object = None, json: object = None, headers: Any = None
    ) -> JsonOut:
        return await self.request("POST", url, body, json, headers)

    async def request(
        self,
        method: object,
        url: object,
        body: object = None,
        json: object = None,
        headers: Any = None,
    ) -> JsonOut:
        """A redirect that SecretRequest does not follow is the app's to follow."""
        method = checks.choice(checks.text(method, "method").upper(), "method", METHODS)
        target = parse_url(checks.text(url, "url", MAX_URL_BYTES))
        headers = _headers(headers)
        if json is not None:
            body = as_json(json, headers)
        data = None if body is None else checks.text(body, "body", MAX_SENT_BYTES)
        await self._run.require("http:" + target.authority)
        await self._pace.wait()
        async with SecretRequest(
            self._client, self._secrets, method, target, headers, data, TIMEOUT_MS
        ) as answer:
            text = await answer.read_all(MAX_BODY_BYTES)
        return {"status": answer.status, "headers": answer.headers, "text": text.decode()}


def _headers(given: object) -> dict[str, str]:
    given = given or {}
    if not isinstance(given, dict):
        raise TypeError("headers must be a dict")
    return {
        checks.text(name, "a header's name").lower(): checks.text(value, "a header")
        for name, value in given.items()
    }
