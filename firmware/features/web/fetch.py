"""web_fetch: the text of one web page or the items of a feed, once its site is allowed."""

from typing import TYPE_CHECKING

from firmware.features.web import reading
from system import feeds, keylike, text
from system.errors import Failure
from system.html_text import HtmlText
from system.net.secret_request import SecretRequest, readable
from tools_registry.tool import SENSITIVE, Action, ToolError

if TYPE_CHECKING:
    from system.net import HttpClient, Url
    from system.net.answer import Answer
    from system.secrets import Secrets
    from system.shapes import JsonIn, JsonOut

PAGE_BYTES = 4000
_ITEM_JSON_BYTES = 45  # An item's names and punctuation.
_HEADERS = {"Accept": "text/html, text/*, application/json, */*;q=0.5"}
_CALENDAR = "is_calendar: that is a calendar. Call the tool calendar: add it, then list its events."


def assess(arguments: JsonIn) -> Action:
    if keylike.is_feed(arguments["url"].strip()):  # Before the audit log can keep its address.
        raise ToolError(_CALENDAR)
    url = reading.checked_url(arguments["url"])
    sent = readable(url).partition("://")[2].rstrip("/")
    return Action(SENSITIVE, f"Fetch {readable(url)}", url.authority, sent, source=url.authority)


async def run(http: HttpClient, secrets: Secrets, arguments: JsonIn, is_owners: bool) -> JsonOut:
    url = reading.checked_url(arguments["url"])
    request = SecretRequest(
        http, secrets, "GET", url, _HEADERS, None, reading.TIMEOUT_MS, is_owners
    )
    async with request as answer:
        if request.moved_to:  # Another site needs a call, and an approval, of its own.
            moved = readable(request.moved_to)
            return {"redirect": moved, "next": "Call web_fetch with that URL to follow it."}
        if answer.status >= 400:
            said = await _explanation(answer)
            raise ToolError(f"http_{answer.status}: the site refused.{said}")
        offset = arguments.get("offset", 0)
        start = await answer.peek()
        if "text/calendar" in answer.content_type or start.startswith(b"BEGIN:VCALENDAR"):
            raise ToolError(_CALENDAR)
        if feeds.is_feed(start):  # Whatever type the server gives it.
            page = await _items(answer, offset, request.url)
        else:
            page = await _text(answer, offset)
        reading.require_legible(answer)
        return page | {"url": readable(request.url), "status": answer.status}


async def _explanation(answer: Answer) -> str:
    try:
        said = (await _text(answer, 0))["text"]
    except Failure:  # The status says more than that its page cannot be read.
        return ""
    return " It said: " + text.one_line(str(said), 300)


async def _text(answer: Answer, offset: int) -> dict[str, object]:
    reading.require_text(answer)
    html = HtmlText() if "html" in answer.content_type else None
    return await reading.text_from(answer, offset, PAGE_BYTES, html)


async def _items(answer: Answer, offset: int, url: Url) -> dict[str, object]:
    """`offset` counts items. It reads no further than the first that does not fit."""
    feed = feeds.Feed(url, answer.scrubber)
    items: list[dict[str, str]] = []
    passed = size = 0
    while piece := await answer.read(reading.PARSED_BYTES):
        for entry in feed.feed(piece):
            passed += 1
            if passed <= offset:
                continue
            item = feed.item(entry)
            size += _ITEM_JSON_BYTES + len("".join(item.values()).encode())
            if size > PAGE_BYTES:
                return {"title": feed.title, "items": items, "next_offset": passed - 1}
            items.append(item)
    return dict(reading.CUT if answer.is_cut else {}, title=feed.title, items=items)
