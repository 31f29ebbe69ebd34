"""The web tools, as the model reads them. What they do is imported at the first call."""

from typing import TYPE_CHECKING

from firmware.features.web.declared import MAX_RESULTS
from system.net import METHODS
from tools_registry import schema
from tools_registry.tool import Action, Group, Tool

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.web.request import ApiCall
    from system.net import HttpClient
    from system.secrets import Secrets
    from system.settings import Settings
    from system.shapes import JsonIn, JsonOut

_MAX_OFFSET = 8 * 1024 * 1024  # Past any text, even one that has grown as UTF-8.


def group(http: HttpClient, secrets: Secrets, settings: Settings) -> Group:
    tools = [_web_fetch(http, secrets), _http_request(http, secrets), _web_search(http, settings)]
    return Group("web", "read a web page or feed, call an API, search", tools, services=("http",))


def _web_fetch(http: HttpClient, secrets: Secrets) -> Tool:
    def assess(arguments: JsonIn) -> Action:
        from firmware.features.web import fetch

        return fetch.assess(arguments)

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        from firmware.features.web import fetch

        return await fetch.run(http, secrets, arguments, turn.caller.sees_private)

    parameters = schema.record(
        "url",
        url=schema.string("http:// or https://"),
        offset=schema.integer(0, _MAX_OFFSET, "next_offset, to read on"),
    )
    description = "Read the text of a web page, or the items of an RSS or Atom feed."
    return Tool("web_fetch", description, parameters, assess, run).open_to_guests()


def _http_request(http: HttpClient, secrets: Secrets) -> Tool:
    def call(arguments: JsonIn, is_owners: bool) -> ApiCall:
        from firmware.features.web.request import ApiCall

        return ApiCall(http, secrets, arguments, is_owners)

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        return await call(arguments, turn.caller.sees_private).send()

    item = {"anyOf": [{"type": kind} for kind in ("object", "string", "number", "boolean")]}
    parameters = schema.record(
        "url",
        url=schema.string(),
        method=schema.choice(*METHODS),
        headers={"type": "object"},
        body=schema.string("Text, sent as it is"),
        json={"anyOf": [{"type": "object"}, {"type": "array", "items": item}, schema.string()]},
        offset=schema.integer(0, _MAX_OFFSET, "next_offset, to read on in a GET"),
    )
    description = (
        "Call a web API, with body or json if it takes one. Check the status that it gives. "
        "Write a key or token as {{secret:NAME}}, which the owner adds in Settings > Secrets."
    )
    tool = Tool("http_request", description, parameters, lambda a: call(a, True).action(), run)
    return tool.open_to_guests(assess=lambda arguments: call(arguments, False).action())


def _web_search(http: HttpClient, settings: Settings) -> Tool:
    def assess(arguments: JsonIn) -> Action:
        from firmware.features.web import search

        return search.assess(settings, arguments)

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        from firmware.features.web import search

        return await search.run(http, settings, arguments)

    parameters = schema.record("query", query=schema.string(), count=schema.integer(1, MAX_RESULTS))
    description = "Search the web. Gives titles, addresses and snippets."
    return Tool("web_search", description, parameters, assess, run).open_to_guests()
