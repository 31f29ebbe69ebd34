"""Brave Search, Tavily and SearXNG on loopback. Each refuses a parameter that it does not know.

They follow brave/brave-search-mcp-server at 2748b47, tavily-ai/tavily-python at bf17644, and
SearXNG's page "Search API" with `get_json_response` of its `searx/webutils.py`.
"""

import html
import json

from tests.harness.json_server import JsonServer

KEY = "tvly-BSA-test-0123456789abcdef"
PAGES = [
    (f"Tides & storms {n}", f"https://news.test/{n}?a=1&b=2", f"It's day {n}: 3 < 4 at the café")
    for n in range(1, 25)
]


class SearchService(JsonServer):
    """Any query finds `pages`: titles, addresses and snippets. `next` has answers that go first."""

    name = ""

    def __init__(self, pages=PAGES, tls=False):
        self.pages, self.queries, self.next = pages, [], []
        super().__init__(tls)

    def set_on(self, device, **changed):
        fields = {"provider": self.name, "base_url": self.origin, "api_key": KEY} | changed
        reply = device.request("search_config", **fields)
        assert reply.get("ok"), reply

    def answer(self, request, path, query):
        return self.next.pop(0) if self.next else self._search(request, path, query)

    def _found(self, query, count):
        self.queries.append(query)
        return self.pages[:count]


class Brave(SearchService):
    name = "brave"

    def _search(self, request, path, query):
        if (request.method, path) != ("GET", "/res/v1/web/search"):
            return 404, "Not Found"
        if request.headers.get("x-subscription-token") != KEY:
            return self._error("SUBSCRIPTION_TOKEN_INVALID")
        words, count = query.get("q", ""), int(query.get("count", 20))
        if (
            set(query) - {"q", "count", "result_filter", "text_decorations"}
            or request.headers.get("accept") != "application/json"
            or not (0 < len(words) <= 400 and len(words.split()) <= 50 and 1 <= count <= 20)
        ):
            return self._error("VALIDATION")
        marks = "{}" if query.get("text_decorations") == "false" else "<strong>{}</strong>"
        results = [
            {"title": title, "url": url, "description": marks.format(html.escape(snippet))}
            for title, url, snippet in self._found(words, count)
        ]
        web = {"web": {"type": "search", "results": results}} if results else {}
        return 200, {"type": "search", "query": {"original": words}} | web

    def _error(self, code):
        return 422, {"type": "ErrorResponse", "error": {"status": 422, "code": code}}


class Tavily(SearchService):
    name = "tavily"

    def _search(self, request, path, query):
        if (request.method, path) != ("POST", "/search"):
            return 404, {"detail": "Not Found"}
        if request.headers.get("authorization") != "Bearer " + KEY:
            return 401, {"detail": {"error": "Unauthorized: missing or invalid API key."}}
        body = json.loads(request.body)
        words, count = body.get("query", ""), body.get("max_results", 5)
        if (
            set(body) - {"query", "max_results"}
            or request.headers.get("content-type") != "application/json"
            or not (0 < len(words) <= 400 and 0 <= count <= 20)
        ):
            return 400, {"detail": {"error": "Invalid request."}}
        results = [
            {"title": title, "url": url, "content": snippet, "score": 0.81, "raw_content": None}
            for title, url, snippet in self._found(words, count)
        ]
        return 200, {"query": words, "answer": None, "results": results, "response_time": 1.2}


class Searxng(SearchService):
    """It has no count. A new installation's `formats` lacks json."""

    name = "searxng"
    formats = ("html", "json")

    def _search(self, request, path, query):
        if path not in ("/", "/search"):
            return 404, "Page not found"
        if query.get("format", "html") not in self.formats:
            return 403, "Forbidden"
        if set(query) != {"q", "format"} or KEY in str(request.headers):
            return 400, {"error": "No query"}
        results = [
            {"title": title, "url": url, "content": snippet, "engines": ["wikipedia"], "score": 1.0}
            for title, url, snippet in self._found(query["q"], 20)
        ]
        return 200, {"query": query["q"], "results": results, "unresponsive_engines": []}
