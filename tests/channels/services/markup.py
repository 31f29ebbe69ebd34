"""Reads a message as a chat's app would: what is shown, and which parts of it are formatted."""

from html.parser import HTMLParser

from markdown_it import MarkdownIt

_STYLES = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "del": "struck"}
_STYLES |= {"s": "struck", "code": "code", "a": "link", "blockquote": "quote", "li": "item"}
_STYLES |= {f"h{level}": "bold" for level in range(1, 7)}
_MARKDOWN = MarkdownIt("commonmark").enable(["strikethrough", "table"])


class _Reader(HTMLParser):
    def __init__(self, allowed):
        super().__init__()
        self.allowed, self.shown, self.spans, self.opened = allowed, "", [], []

    def handle_starttag(self, tag, attributes):
        assert tag in self.allowed, f"<{tag}> is not allowed"
        if tag == "br":
            self.shown += "\n"
        elif tag != "hr":
            self.opened.append((tag, len(self.shown), dict(attributes).get("href")))

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag):
        opened, start, address = self.opened.pop()
        assert opened == tag, f"</{tag}> closes <{opened}>"
        if tag in _STYLES:
            self.spans.append((_STYLES[tag], address or self.shown[start:].strip("\n")))

    def handle_data(self, data):
        self.shown += data


def from_html(marked, allowed):
    """What is shown, and a (style, text) for each formatted part. A link's text is its address."""
    reader = _Reader(allowed)
    reader.feed(marked)
    reader.close()
    assert not reader.opened, f"{reader.opened} is never closed"
    return reader.shown, reader.spans


def from_markdown(marked):
    """Likewise, by CommonMark. A picture, or a tag that was not escaped, fails."""
    allowed = {"strong", "em", "s", "code", "a", "blockquote", "p", "pre", "ul", "ol", "li", "hr"}
    html = _MARKDOWN.render(marked).replace("</p>\n<p>", "</p>\n\n<p>")
    shown, spans = from_html(html, allowed | {"br", "h1", "h2", "h3", "h4", "h5", "h6"})
    return shown.strip("\n"), spans
