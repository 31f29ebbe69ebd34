"""How each service marks text up. A dialect is a table, which starts from one of these three."""

from system.markdown import inline

_LINKED = ("https://", "http://")
_IN_WORD = "abcdefghijklmnopqrstuvwxyz0123456789"


class Dialect:
    """Plain text. A pair is what goes before and after; `escapes` are replaced in their order."""

    bold = italic = struck = code = ("", "")
    code_block = ("", "")  # "{}" stands for the language.
    quote_block = ("", "")
    quote_mark = "> "  # Before each line of a quotation.
    heading_mark = ""  # Repeated for the level. Without one, a heading is bold.
    bullet, indent, rule = "•", "    ", "――――――"
    line_break = "\n"  # Outside a block of code.
    link = ""  # Such as "[{text}]({address})". Without one, the address follows the text.
    escapes: tuple[tuple[str, str], ...] = ()
    code_escapes: tuple[tuple[str, str], ...] = ()

    def escape(self, text: str) -> str:
        return _replaced(text, self.escapes)

    def escape_code(self, text: str) -> str:
        return _replaced(text, self.code_escapes)

    def line(self, runs: list[tuple[str, int]]) -> str:
        """Runs as `inline.runs` gives them."""
        parts: list[str] = []
        was_linked = False
        for index, (text, style) in enumerate(runs):
            after, after_style = runs[index + 1] if index + 1 < len(runs) else ("", 0)
            if after_style & inline.LINK:  # Or it would be a picture, which is fetched unasked.
                text = text.rstrip("!")
            address = after[2:-1] if style & inline.LINK and after_style & inline.ADDRESS else ""
            is_linked = bool(self.link) and is_bare_address(address)
            if is_linked:
                address = self.escape_code(address)
                link = self.link.format(text=_replaced(text, self.escapes), address=address)
                parts.append(self._styled(link, style))
            elif style & inline.CODE:
                parts.append(self._code(text))
            elif not was_linked:
                parts.append(self._styled(self.escape(text), style))
            was_linked = is_linked
        return "".join(parts)

    def _code(self, text: str) -> str:
        start, end = self.code
        inside = self.escape_code(text)
        return self.escape(text) if end in inside else start + inside + end

    def _styled(self, text: str, style: int) -> str:
        """Spaces stay outside the marks, or Markdown would not see them."""
        inside = core = text.strip()
        marks = (inline.ITALIC, self.italic), (inline.BOLD, self.bold), (inline.STRUCK, self.struck)
        for flag, (start, end) in marks:
            if core and style & flag:
                inside = start + inside + end
        return text if inside is core else text.replace(core, inside, 1)


class Html(Dialect):
    """The tags that Telegram and Matrix both take."""

    bold, italic, struck = ("<b>", "</b>"), ("<i>", "</i>"), ("<del>", "</del>")
    code = ("<code>", "</code>")
    code_block = ('<pre><code class="language-{}">', "</code></pre>")
    quote_block, quote_mark = ("<blockquote>", "</blockquote>"), ""
    link = '<a href="{address}">{text}</a>'
    escapes = code_escapes = (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"))


class Markdown(Dialect):
    """Written anew, so that only what the screen would show as formatting is formatting."""

    bold, italic, struck, code = ("**", "**"), ("*", "*"), ("~~", "~~"), ("`", "`")
    code_block = ("```{}\n", "\n```")
    heading_mark, bullet, rule = "#", "-", "\n---"
    link = "[{text}]({address})"
    escapes = tuple((mark, "\\" + mark) for mark in "\\`*_~[]<>|&")
    code_escapes = (("```", "`\u200b`\u200b`"),)

    def line(self, runs: list[tuple[str, int]]) -> str:
        """A zero-width space keeps its start from making a heading, a list or code of it."""
        line = super().line(runs)
        after_number = line[:12].lstrip("0123456789")
        is_numbered = line[:1].isdigit() and after_number[:2] in (". ", ") ")
        return (
            "\u200b" + line if is_numbered or line[:1] in ("#", "-", "+", "=", " ", "\t") else line
        )

    def escape(self, text: str) -> str:
        """No more than it must, as not every service documents the backslash."""
        if _replaced(text, self.escapes) == text:
            return text
        words = text.split(" ")
        last = len(words) - 1
        return " ".join(
            [
                word if _is_harmless(word, 0 < index < last) else _replaced(word, self.escapes)
                for index, word in enumerate(words)
            ]
        )


PLAIN = Dialect()


def is_bare_address(word: str) -> bool:
    """Whether it leads to the web, and has nothing that any dialect takes for a mark."""
    return word.startswith(_LINKED) and not any(mark in word for mark in "\"'`*<>[]()|\\@")


def _is_harmless(word: str, is_between_spaces: bool) -> bool:
    """Whether Markdown leaves it as it is: an address, snake_case, or a sign as in 2 * 3."""
    if word.isalpha() or (is_between_spaces and word in ("*", "<", ">", "&", "~")):
        return True
    parts = word.split("_")
    joints = [before[-1:] + parts[index + 1][:1] for index, before in enumerate(parts[:-1])]
    is_joined = all(len(joint) == 2 and not joint.lower().strip(_IN_WORD) for joint in joints)
    return is_bare_address(word) or (is_joined and not any(mark in word for mark in "\\`*~[]<>|&"))


def _replaced(text: str, table: tuple[tuple[str, str], ...]) -> str:
    for mark, replacement in table:
        text = text.replace(mark, replacement)
    return text
