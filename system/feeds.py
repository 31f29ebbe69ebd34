"""The items of an RSS or Atom feed, taken piece by piece in bounded memory.

Many feeds are not well-formed XML, so this looks for the elements that matter and checks no others.
"""

from typing import TYPE_CHECKING, Callable

from system import html_text, markup
from system.net import NetError

if TYPE_CHECKING:
    from system.net import Url
    from system.net.scrubber import Scrubber

    # By element: its attributes, and its content as XML with no CDATA.
    Entry = dict[bytes, tuple[dict[bytes, bytes], bytes]]

MAX_TITLE_BYTES, MAX_LINK_BYTES, MAX_DATE_BYTES, MAX_SUMMARY_BYTES = 200, 1000, 60, 240
MAX_KEPT_BYTES = 4096  # Of one element's content.
MAX_TAG_BYTES = 8192
_MAX_PREFIXES = 32
_LOOKAHEAD_BYTES = len(b"<![CDATA[")
_RSS_1 = (b"purl.org/rss/1.0/", b"netscape.com/rdf/simple/")
_KNOWN = _RSS_1 + (b"w3.org/2005/Atom", b"purl.org/atom/", b"purl.org/dc/")
# The elements that may give each part of an item, best first.
_DATES = (b"pubdate", b"published", b"issued", b"date", b"updated", b"modified")
_SUMMARIES = (b"description", b"summary", b"encoded", b"content", b"media:description")
_IDS = (b"guid", b"id")
_FIELDS = (b"title", b"link") + _IDS + _DATES + _SUMMARIES
_SKIPPED = (b"source", b"image", b"textinput")  # They have titles and links of their own.
_ESCAPES = (
    (b"<", (b"&lt;", b"&#60;", b"&#x3C;", b"&#x3c;")),
    (b">", (b"&gt;", b"&#62;", b"&#x3E;", b"&#x3e;")),
    (b"&", (b"&#38;", b"&#038;", b"&#x26;", b"&amp;")),
)


def is_feed(start: bytes) -> bool:
    """Whether a document's first element is the root of a feed."""
    if not start.lstrip().startswith(b"<"):
        return False
    for tag in markup.without_comments(start).split(b"<")[1:]:
        if tag[:1] not in (b"?", b"!"):
            root = _name(tag).rpartition(b":")[2]
            return root in (b"rss", b"feed") or (root == b"rdf" and any(n in start for n in _RSS_1))
    return False


class Feed:
    """One feed, from `url`. Each text passes a `scrubber` once unescaped, and before it is cut."""

    def __init__(self, url: Url, scrubber: Callable[[], Scrubber]) -> None:
        self._url = url
        self._scrubber = scrubber
        self._pending = b""
        self._prefixes = {b"", b"atom", b"dc", b"content"}  # Those of the namespaces in _KNOWN.
        self._is_atom = False
        self._head: Entry = {}
        self._entry = self._head
        self._inside = b""  # The tag of the element that is being read or skipped.
        self._attributes: dict[bytes, bytes] = {}
        self._content = b""
        self._until = b""  # What ends the CDATA or the comment that it is in.

    @property
    def title(self) -> str:
        return self._text(self._head, b"title", MAX_TITLE_BYTES)

    def feed(self, piece: bytes) -> list[Entry]:
        """The entries that this piece of UTF-8 completes. Only `item` does much work on one."""
        data, at = self._pending + piece, 0
        entries: list[Entry] = []
        while (after := self._step(data, at, entries)) > at:
            at = after
        self._pending = data[at:]
        return entries

    def item(self, entry: Entry) -> dict[str, str]:
        return {
            "title": self._text(entry, b"title", MAX_TITLE_BYTES),
            "link": self._link(entry),
            "date": self._first(entry, _DATES, MAX_DATE_BYTES),
            "summary": self._first(entry, _SUMMARIES, MAX_SUMMARY_BYTES),
        }

    def _step(self, data: bytes, at: int, entries: list[Entry]) -> int:
        """Takes some text or one piece of markup, and gives its end: `at` if it is not whole."""
        if until := self._until:
            found = data.find(until, at)
            end = found if found >= 0 else max(at, len(data) - len(until) + 1)
            if until == b"]]>" and self._has_room:
                self._keep(data[at:end].replace(b"&", b"&amp;").replace(b"<", b"&lt;"))
            self._until = until if found < 0 else b""
            return end if found < 0 else end + len(until)
        start = data.find(b"<", at)
        if start != at:
            end = len(data) if start < 0 else start
            self._keep(data[at:end])
            return end
        ahead = data[at : at + _LOOKAHEAD_BYTES]
        if ahead.startswith(b"<!--") or ahead == b"<![CDATA[":
            self._until = b"]]>" if ahead[2:3] == b"[" else b"-->"
            return at + (len(ahead) if self._until == b"]]>" else 4)
        limit = at + MAX_TAG_BYTES
        if len(ahead) < 2 or ((end := data.find(b">", at, limit)) < 0 and len(data) < limit):
            return at
        if end < 0 or not (ahead[1:2].isalpha() or ahead[1:2] in b"/!?"):
            self._keep(b"&lt;")  # It was left unescaped.
            return at + 1
        tag = data[at + 1 : end]
        if not self._inside:
            self._take(tag, entries)
        elif tag.rstrip().lower() == b"/" + self._inside:
            self._close()
        else:
            self._keep(data[at : end + 1])
        return end + 1

    @property
    def _has_room(self) -> bool:
        return bool(self._inside) and len(self._content) < MAX_KEPT_BYTES

    def _keep(self, content: bytes) -> None:
        if self._has_room:
            self._content += content[: MAX_KEPT_BYTES - len(self._content)]

    def _take(self, tag: bytes, entries: list[Entry]) -> None:
        """A tag that is not inside an element whose content is read."""
        if b"xmlns:" in tag and len(self._prefixes) < _MAX_PREFIXES:
            for key, value in markup.attributes(tag).items():
                if key.startswith(b"xmlns:") and any(known in value for known in _KNOWN):
                    self._prefixes.add(key[6:])
        name = self._known(_name(tag))
        is_item = name in (b"item", b"entry")
        if tag.startswith(b"/"):
            if is_item and self._entry is not self._head:
                entries.append(self._entry)
                self._entry = self._head
            return
        if is_item:
            self._entry = {}
        self._is_atom = self._is_atom or name in (b"feed", b"entry")
        if b"xml:base" in tag and (is_item or name in (b"feed", b"rss", b"channel")):
            self._entry[b"base"] = markup.attributes(tag), b""
        if name in _FIELDS or name in _SKIPPED:
            self._inside, self._attributes = _name(tag), markup.attributes(tag.rstrip(b"/"))
            if tag.endswith(b"/"):
                self._close()

    def _known(self, name: bytes) -> bytes:
        """Without its prefix, if that stands for a namespace of feeds."""
        prefix, _, local = name.rpartition(b":")
        return local if prefix in self._prefixes else name

    def _close(self) -> None:
        name, given = self._known(self._inside), self._attributes
        content = self._content.strip()
        if name == b"link" and b"href" in given:
            content = given[b"href"] if given.get(b"rel", b"alternate") == b"alternate" else b""
        if content and given.get(b"ispermalink") != b"false":
            self._entry.setdefault(name, (given, content))
        self._inside = self._content = b""

    def _first(self, entry: Entry, names: tuple[bytes, ...], max_bytes: int) -> str:
        for name in names:
            if words := self._text(entry, name, max_bytes):
                return words
        return ""

    def _text(self, entry: Entry, name: bytes, max_bytes: int) -> str:
        if name not in entry:
            return ""
        given, content = entry[name]
        kind = given.get(b"type", b"text" if self._is_atom else b"")
        # RSS cannot say whether a title is HTML. With no end tag, its "<" is only a character.
        if kind in (b"html", b"text/html") or (not kind and name != b"link"):
            html = _unescaped(content)
            is_markup = kind or name != b"title" or b"</" in html
            content = html if is_markup else html.replace(b"<", b"&lt;")
        return html_text.one_line(content, max_bytes, self._scrubber())

    def _link(self, entry: Entry) -> str:
        link = self._first(entry, (b"link",) + _IDS, 2 * MAX_LINK_BYTES)
        if not link.lower().startswith(("http://", "https://")):
            link = self._joined(entry, link) if link and b"link" in entry else ""
        return link if len(link.encode()) <= MAX_LINK_BYTES else ""

    def _joined(self, entry: Entry, link: str) -> str:
        url = self._url
        try:
            for each in (self._head, entry):
                base = each[b"base"][0].get(b"xml:base", b"") if b"base" in each else b""
                url = url.join(html_text.one_line(base, 2 * MAX_LINK_BYTES, self._scrubber()))
            return str(url.join(link))
        except NetError:
            return ""


def _name(tag: bytes) -> bytes:
    words = tag[:64].replace(b">", b" ").replace(b"/", b" ").split(None, 1)
    return words[0].lower() if words else b""


def _unescaped(xml: bytes) -> bytes:
    """The HTML that it holds. Other references mean the same in both, so they stay."""
    for character, escapes in _ESCAPES:
        for escape in escapes:
            xml = xml.replace(escape, character)
    return xml
