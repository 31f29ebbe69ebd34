"""web_fetch: the text of one web page, once a person has allowed its site."""

from typing import TYPE_CHECKING

from system import files, text
from system.net import NetError, parse_url
from tools_registry import schema
from tools_registry.tool import SENSITIVE, Action, Group, Tool, ToolError

if TYPE_CHECKING:
    from agent.turn import Turn
    from system.net import HttpClient, Url
    from system.net.secret_request import Answer
    from system.secrets import Secrets
    from system.shapes import JsonIn, JsonOut

PAGE_BYTES = 4000
MAX_URL_BYTES = 1000  # All of it is shown for approval, as a query can carry data out.
MAX_DOWNLOAD_BYTES = 2 * 1024 * 1024
MAX_REDIRECTS = 5
TIMEOUT_MS = 30_000
_TEXT_TYPES = ("text/", "json", "xml", "javascript", "yaml")
_HEADERS = {"Accept": "text/html, text/*, application/json, */*;q=0.5"}


def group(http: HttpClient, secrets: Secrets) -> Group:
    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        url, offset = _url(arguments), arguments.get("offset", 0)
        return await _fetch(http, secrets, url, offset, turn.caller.sees_private)

    tool = Tool(
        "web_fetch",
        "Read the text of a web page or API with GET.",
        schema.record(
            "url",
            url=schema.string("http:// or https://"),
            offset=schema.integer(0, MAX_DOWNLOAD_BYTES, "next_offset, to read on"),
        ),
        _assess,
        run,
    )
    return Group(
        "web", "read a web page or API by URL", [tool.open_to_guests()], services=("http",)
    )


def _assess(arguments: JsonIn) -> Action:
    from system.net.secret_request import readable

    url = _url(arguments)
    sent = readable(url).partition("://")[2].rstrip("/")
    return Action(SENSITIVE, f"Fetch {readable(url)}", url.authority, sent, source=url.authority)


def _url(arguments: JsonIn) -> Url:
    try:
        url = parse_url(arguments["url"])
    except NetError as error:
        raise ToolError("bad_url: " + error.message)
    if len(str(url)) > MAX_URL_BYTES:
        raise ToolError(f"bad_url: an address has at most {MAX_URL_BYTES} bytes.")
    return url


async def _fetch(
    http: HttpClient, secrets: Secrets, url: Url, offset: int, is_owners: bool
) -> JsonOut:
    from system.net.secret_request import SecretRequest, readable

    for _ in range(MAX_REDIRECTS + 1):
        request = SecretRequest(http, secrets, "GET", url, _HEADERS, None, TIMEOUT_MS, is_owners)
        async with request as response:
            if not response.is_redirect:
                page = await _read_page(response, offset)
                if response.status >= 400:
                    said = text.one_line(str(page["text"]), 300)
                    raise ToolError(f"http_{response.status}: the site refused. It said: {said}")
                return page | {"url": readable(url), "status": response.status}
            target = url.join(response.headers["location"])
        # The approval was for this site, so another one needs a call, and an approval, of its own.
        if target.authority != url.authority or (url.scheme, target.scheme) == ("https", "http"):
            return {
                "redirect": readable(target),
                "next": "Call web_fetch with that URL to follow it.",
            }
        url = target
    raise ToolError(f"redirect_loop: it redirected more than {MAX_REDIRECTS} times.")


async def _read_page(response: Answer, offset: int) -> dict[str, object]:
    """Reads no further than the page asked for, and keeps nothing before it."""
    from system.html_text import HtmlText

    kind = response.headers.get("content-type", "text/plain").lower()
    if not any(part in kind for part in _TEXT_TYPES):
        raise ToolError(f"not_text: it is {text.one_line(kind, 60)}, and only text can be read.")
    html = HtmlText() if "html" in kind else None
    page, scrubber = b"", response.scrubber()
    downloaded = extracted = 0
    while len(page) <= PAGE_BYTES:
        piece = await response.read()
        downloaded += len(piece)
        if downloaded > MAX_DOWNLOAD_BYTES:
            raise ToolError(f"too_large: only the first {MAX_DOWNLOAD_BYTES} bytes can be read.")
        content = scrubber.feed(html.feed(piece), is_last=not piece) if html else piece
        page += content[max(0, offset - extracted) :]
        extracted += len(content)
        if not piece:
            break
    end = text.boundary(page, PAGE_BYTES)
    try:
        content_text = files.without_bom(page[:end]).decode()
    except UnicodeError:
        raise ToolError("not_text: the page is not UTF-8, or offset is not a next_offset.")
    more = {"next_offset": offset + end} if end < len(page) else {}
    return dict(more, text=content_text)
