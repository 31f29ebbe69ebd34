"""How each service marks text up. A dialect is a table, which starts from one of these three."""

from typing import Iterator

from system.markdown import inline

ZERO_WIDTH = "\u200b"
MARKS = set(b"\\`*_~[]<>|&")  # A word without any is as it is in each dialect.
_LINKED = ("https://", "http://")
_NOT_IN_ADDRESS = set(b"\"'`*<>[]()|\\")
_EMPHASIS = inline.BOLD | inline.ITALIC | inline.STRUCK
_IN_LINK = inline.LINK | inline.ADDRESS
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

    def parts(self, runs: list[tuple[str, int]]) -> Iterator[str]:
        """Of a line, whose runs are as `inline.runs` gives them."""
        runs, held, before, was_linked = runs + [("", 0)], "", "", False
        for index, (text, style) in enumerate(runs[:-1]):
            after, after_style = runs[index + 1]
            address = after[2:-1] if style & inline.LINK and after_style & inline.ADDRESS else ""
            address = address.replace("(", "%28").replace(")", "%29")
            is_linked = bool(self.link and address) and is_bare_address(address)
            if is_linked:
                address = self.escape_code(address)
                held += self.link.format(text=_replaced(text, self.escapes), address=address)
            elif not (was_linked or style & inline.CODE):
                held += self.escape(text)
            was_linked = is_linked
            if style & inline.CODE:
                yield self._code(text, before, after[:1])
            elif is_linked or (style & _EMPHASIS and not (style ^ after_style) & ~_IN_LINK):
                continue  # One pair of marks goes round a link and the words beside it.
            else:
                yield self._styled(held, style, before, after[:1])
            held, before = "", text[-1:]

    def begun(self, line: str) -> str:
        """The joined parts, such that their start means nothing."""
        return line

    def wrapped(self, pair: tuple[str, str], inside: str, before: str, after: str) -> str:
        """`before` and `after` are the characters beside it, if any."""
        return pair[0] + inside + pair[1]

    def _code(self, text: str, before: str, after: str) -> str:
        inside = self.escape_code(text)
        is_wrappable = self.code[1] not in inside
        return self.wrapped(self.code, inside, before, after) if is_wrappable else self.escape(text)

    def _styled(self, text: str, style: int, before: str, after: str) -> str:
        """Spaces stay outside the marks, or Markdown would not see them."""
        inside = core = text.strip()
        if not (style and core):
            return text
        start, _, end = text.partition(core)
        before, after = start[-1:] or before, end[:1] or after
        marks = (inline.ITALIC, self.italic), (inline.BOLD, self.bold), (inline.STRUCK, self.struck)
        for flag, pair in marks:
            if style & flag:
                inside = self.wrapped(pair, inside, before, after)
        return start + inside + end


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

    def begun(self, line: str) -> str:
        """A zero-width space keeps its start from making a heading, a list or code of it."""
        after_number = line[:12].lstrip("0123456789")
        is_numbered = line[:1].isdigit() and after_number[:2] in (". ", ") ")
        return ZERO_WIDTH * (is_numbered or line[:1] in ("#", "-", "+", "=", " ", "\t")) + line

    def wrapped(self, pair: tuple[str, str], inside: str, before: str, after: str) -> str:
        """A mark between a sign and a letter, as in **Note:**this, would stay as text."""
        if pair[0] and pair != self.code:
            inside = ZERO_WIDTH * (_is_letter(before) and not _is_letter(inside[0])) + inside
            inside += ZERO_WIDTH * (_is_letter(after) and not _is_letter(inside[-1]))
        return pair[0] + inside + pair[1]

    def escape(self, text: str) -> str:
        """No more than it must, as not every service documents the backslash."""
        words = text.split(" ")
        for index, word in enumerate(words):
            if not (
                MARKS.isdisjoint(word.encode()) or _is_harmless(word, 0 < index < len(words) - 1)
            ):
                words[index] = _replaced(word, self.escapes)
        return " ".join(words)


PLAIN = Dialect()


def is_bare_address(word: str) -> bool:
    """Whether it leads to the web, and has nothing that any dialect takes for a mark."""
    is_plain = word.startswith(_LINKED) and _NOT_IN_ADDRESS.isdisjoint(word.encode())
    return is_plain and "@" not in word.split("/")[2]  # Which would disguise its host.


def _is_letter(character: str) -> bool:
    """Of any script, or a digit. Symbols and punctuation lie in a few ranges."""
    if character < "\u00c0":
        return character.isalpha() or character.isdigit()
    return character < "\u2000" or "\u3040" <= character < "\ufe00"


def _is_harmless(word: str, is_between_spaces: bool) -> bool:
    """Whether Markdown leaves it as it is: an address, snake_case, or a sign as in 2 * 3."""
    if is_bare_address(word) or (is_between_spaces and word in ("*", "<", ">", "&", "~")):
        return True
    parts = word.split("_")
    joints = [before[-1:] + parts[index + 1][:1] for index, before in enumerate(parts[:-1])]
    is_joined = all(len(joint) == 2 and not joint.lower().strip(_IN_WORD) for joint in joints)
    return is_joined and MARKS.isdisjoint("".join(parts).encode())


def _replaced(text: str, table: tuple[tuple[str, str], ...]) -> str:
    for mark, replacement in table:
        text = text.replace(mark, replacement)
    return text
