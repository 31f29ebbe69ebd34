"""web_search: a question to the search service that the owner chose."""

import asyncio
from typing import TYPE_CHECKING, Any, Callable

from firmware.features.web import providers
from firmware.features.web.declared import API_KEY, BASE_URL, COUNT, PROVIDER
from system import html_text, jsontext
from system.net.answer import Answer
from system.net.url import escaped
from tools_registry.tool import SENSITIVE, Action, ToolError

if TYPE_CHECKING:
    from system.net import HttpClient
    from system.net.client import Exchange
    from system.net.scrubber import Scrubber
    from system.settings import Settings
    from system.shapes import JsonIn, JsonOut

MAX_QUERY_CHARS, MAX_QUERY_WORDS = 400, 50  # Brave's limits.
MAX_ANSWER_BYTES = 256 * 1024
MAX_TITLE_BYTES, MAX_URL_BYTES, MAX_SNIPPET_BYTES = 150, 400, 350  # Ten fit in a tool's result.
TIMEOUT_MS = 30_000
RETRY_MS = 1100  # Brave's smallest plan takes one search a second.
_WHERE = "Settings > AI services > Web search"


def assess(settings: Settings, arguments: JsonIn) -> Action:
    query, title = _query(arguments), _title(settings)
    return Action(SENSITIVE, f"Search {title} for “{query}”", text=query, source="search results")


async def run(http: HttpClient, settings: Settings, arguments: JsonIn) -> JsonOut:
    query, count = _query(arguments), arguments.get("count", settings[COUNT])
    name, title, key = settings[PROVIDER], _title(settings), settings[API_KEY]
    for may_retry in (True, False):
        async with _request(http, name, settings[BASE_URL], key, query, count) as response:
            answer = Answer(response, {"search_key": key} if key else {})
            data = await answer.read_all(MAX_ANSWER_BYTES)
        if answer.status != 429 or not may_retry:
            break
        await asyncio.sleep_ms(RETRY_MS)
    if answer.status != 200:
        raise _refusal(name, title, answer, data)
    return {"results": results_in(data, name, count, answer.scrubber)}


def results_in(
    data: bytes, name: str, count: int, scrubber: Callable[[], Scrubber]
) -> list[JsonOut]:
    """Those of that provider's answer."""
    pages = [row for row in _rows(name, data) if _is_page(row)]
    return [_result(row, name == "brave", scrubber) for row in pages[:count]]


def _title(settings: Settings) -> str:
    if not providers.is_ready(settings):
        raise ToolError(
            f"not_set_up: tell the user that the owner must open {_WHERE}, and enter a key for "
            "Brave Search or Tavily, or the address of a SearXNG server."
        )
    return providers.PROVIDERS[settings[PROVIDER]][0]


def _query(arguments: JsonIn) -> str:
    words = arguments["query"].split()
    query = " ".join(words)
    if not 0 < len(words) <= MAX_QUERY_WORDS or len(query) > MAX_QUERY_CHARS:
        limits = f"1 to {MAX_QUERY_WORDS} words, and at most {MAX_QUERY_CHARS} characters"
        raise ToolError(f"bad_arguments: query has {limits}.")
    return query


def _request(
    http: HttpClient, name: str, address: str, key: str, query: str, count: int
) -> Exchange:
    path = "/res/v1/web/search" if name == "brave" else "/search"
    url = (address or providers.PROVIDERS[name][1]).rstrip("/")
    url += "" if url.endswith(path) else path
    headers = {"Accept": "application/json"}
    if name == "tavily":
        headers |= {"Authorization": "Bearer " + key, "Content-Type": "application/json"}
        body = jsontext.dumps({"query": query, "max_results": count}).encode()
        return http.request("POST", url, headers, body, TIMEOUT_MS, repeatable=True)
    options = "format=json"
    if name == "brave":
        headers["X-Subscription-Token"] = key
        options = f"count={count}&result_filter=web&text_decorations=false"
    return http.request("GET", f"{url}?{options}&q={escaped(query)}", headers, None, TIMEOUT_MS)


def _refusal(name: str, title: str, answer: Answer, data: bytes) -> ToolError:
    status = answer.status
    if name == "searxng" and status == 403:
        advice = "The owner must add json to search.formats in its settings.yml."
    elif name == "searxng" and status == 429:
        advice = "The owner must let this device past its limiter."
    elif name != "searxng" and (status in (401, 403) or b"SUBSCRIPTION_TOKEN_INVALID" in data):
        advice = f"The owner must enter a valid key in {_WHERE}."
    elif status in (402, 429, 432, 433):
        advice = "The limit of the owner's plan is reached. Try later."
    elif status >= 500:
        advice = "Try later."
    else:
        said = html_text.one_line(data[:4096], 200, answer.scrubber())
        advice = f"The owner can check its address in {_WHERE}. It said: {said}"
    return ToolError(f"http_{status}: {title} refused the search. {advice}")


def _rows(name: str, data: bytes) -> list[Any]:
    title = providers.PROVIDERS[name][0]
    try:
        reply = jsontext.loads(data)
        if name == "brave" and reply["type"] == "search":  # With no results, it has no "web".
            reply = reply.get("web") or {"results": []}
        rows = reply["results"]
    except (ValueError, LookupError, TypeError):
        rows = None
    if not isinstance(rows, list):
        raise ToolError(f"protocol: that is no answer of {title}'s. The owner can check {_WHERE}.")
    if not rows and reply.get("unresponsive_engines"):
        raise ToolError(f"unavailable: {title} found nothing, and some engines failed. Try later.")
    return rows


def _is_page(row: Any) -> bool:
    url = row.get("url") if isinstance(row, dict) else None
    is_web = isinstance(url, str) and url.startswith(("http://", "https://"))
    return is_web and len(row["url"].encode()) <= MAX_URL_BYTES


def _result(row: JsonIn, is_html: bool, scrubber: Callable[[], Scrubber]) -> JsonOut:
    def line(value: object, max_bytes: int, is_html: bool) -> str:
        data = value.encode() if isinstance(value, str) else b""
        html = data if is_html else data.replace(b"&", b"&amp;").replace(b"<", b"&lt;")
        return html_text.one_line(html, max_bytes, scrubber())

    snippet = row.get("description" if is_html else "content")
    return {
        "title": line(row.get("title"), MAX_TITLE_BYTES, is_html),
        "url": line(row["url"], MAX_URL_BYTES, False),
        "snippet": line(snippet, MAX_SNIPPET_BYTES, is_html),
    }
