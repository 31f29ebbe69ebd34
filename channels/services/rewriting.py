"""Rewrites Markdown in a service's dialect, a line at a time."""

from typing import TYPE_CHECKING

from channels.receipt_lines import unmarked
from channels.services.dialect import PLAIN
from system.markdown import inline, lines
from system.pacing import Pacer
from system.text import pieces

if TYPE_CHECKING:
    from channels.services.dialect import Dialect

    Block = tuple[str, str]  # What opens it, and what closes it.
    Runs = list[tuple[str, int]]

MAX_TABLE_COLUMNS = 40  # Of characters. A wider table would wrap on a phone, so it becomes a list.
MAX_TABLE_ROWS = 50  # That are aligned together.
_NO_BLOCK = ("", "")
_SPACES = "\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
_WIDE = "\u2e80"  # From here on, a character is taken to fill two columns.


class Line:
    """One line, in the dialect and as plain text. Those of one block share the same `block`."""

    def __init__(self, marked: str, plain: str, block: Block, is_code: bool = False) -> None:
        self.marked = marked
        self.plain = plain
        self.block = block
        self.is_code = is_code
        self.is_formatted = True
        self.is_blank = _is_blank(plain)
        self.size = max(len(marked.encode()), len(plain.encode()))


class Writer:
    """Gives lines, none of which is too long for a message of its own."""

    def __init__(self, dialect: Dialect, max_bytes: int) -> None:
        self._dialect = dialect
        self._max_bytes = max_bytes
        self._lines: list[Line] = []
        self._pacer = Pacer()

    async def lines(self, markdown: str, verbatim: str) -> list[Line]:
        fence, indent, block = b"", 0, _NO_BLOCK
        table: list[list[bytes]] = []
        indents: list[int] = []
        source = markdown.encode().replace(b"\r", b"").replace(b"\0", b"").rstrip().split(b"\n")
        for line, below in zip(source, source[1:] + [b""]):
            await self._pacer.rest()
            marks = lines.fence(line)
            if fence:
                if marks.startswith(fence) and line.strip() == marks:
                    fence = b""
                else:
                    await self._code((line[:indent].lstrip() + line[indent:]).decode(), block)
                continue
            kind, text, level, mark = lines.classify(line, indents)
            if b"|" in line and not marks and (table or lines.is_table_rule(below)):
                kind, text = "table", line
            if kind != "table" or len(table) > MAX_TABLE_ROWS:
                await self._table(table)
                table = table[:1] if kind == "table" else []
            if marks:
                fence, indent = marks, line.find(marks)
                block = self._code_block(line[indent + len(marks) :].strip())
            elif kind != "table":
                await self._prose(kind, text, level, mark)
            elif len(table) != 1 or not lines.is_table_rule(text):
                table.append(lines.cells(text))
        await self._table(table)
        for text_line in ("\n" + verbatim).replace("\r", "\n").split("\n") if verbatim else ():
            await self._fitted([(text_line, 0)])
        return self._lines

    async def _prose(self, kind: str, text: bytes, level: int, mark: str) -> None:
        dialect = self._dialect
        is_bold = kind == "heading" and not dialect.heading_mark
        lead, plain_lead, block = "", "", _NO_BLOCK
        if kind == "rule":
            self._lines.append(Line(dialect.rule, PLAIN.rule, block))
            return
        if kind == "quote":
            lead, plain_lead, block = dialect.quote_mark, PLAIN.quote_mark, dialect.quote_block
        elif kind == "heading":
            lead = "" if is_bold else dialect.heading_mark * min(level, 4) + " "
        else:
            own = dialect.bullet if mark == PLAIN.bullet else mark
            lead = dialect.indent * level + own + " " * bool(mark)
            plain_lead = PLAIN.indent * level + mark + " " * bool(mark)
        for runs in _read(text, inline.BOLD * is_bold):
            await self._fitted(runs, lead, plain_lead, block)
            if kind == "quote" and _is_blank(_plain(runs)):
                self._lines[-1].is_blank = True  # Its mark alone must not make a message.
            if kind != "quote":
                lead = plain_lead = ""

    async def _table(self, rows: list[list[bytes]]) -> None:
        if not rows:
            return
        shown: list[list[str]] = []
        for cells in rows:
            shown.append([" ".join(map(_plain, _read(cell))) for cell in cells])
            await self._pacer.rest()
        count = max(map(len, rows))
        widths = [max(_width(row[n]) for row in shown if n < len(row)) for n in range(count)]
        if self._dialect.code_block[0] and sum(widths) + 2 * (count - 1) <= MAX_TABLE_COLUMNS:
            block = self._code_block(b"")
            for row in shown[:1] + [["-" * width for width in widths]] + shown[1:]:
                padded = [cell + " " * (width - _width(cell)) for cell, width in zip(row, widths)]
                await self._code("  ".join(padded).rstrip(), block)
            return
        names = [name and name + b": " for name in rows[0]] if rows[1:] else []
        for cells in rows[1:] or rows:
            named = [name + cell for name, cell in zip(names + [b""] * count, cells) if cell]
            await self._prose("item", b", ".join(named), 0, PLAIN.bullet)

    def _code_block(self, language: bytes) -> Block:
        start, end = self._dialect.code_block
        is_named = language.isalpha() and len(language) < 16
        return start.replace("{}", language.decode() if is_named else "text"), end

    async def _code(self, text: str, block: Block) -> None:
        await self._pacer.rest()
        line = Line(self._dialect.escape_code(text), text, block, is_code=True)
        if parts := self._parts_of(line, [(text, 0)]):
            for part in parts:
                await self._code(part[0][0], block)
        else:
            self._lines.append(line)

    async def _fitted(
        self, runs: Runs, lead: str = "", plain_lead: str = "", block: Block = _NO_BLOCK
    ) -> None:
        marked = []
        for each in self._dialect.parts(runs):
            marked.append(each)
            await self._pacer.rest()
        line = Line(lead + self._dialect.begun("".join(marked)), plain_lead + _plain(runs), block)
        line.is_formatted = bool(lead or plain_lead) or any(style for _, style in runs)
        if parts := self._parts_of(line, runs):
            for part in parts:
                await self._fitted(part, lead, plain_lead, block)
                lead, plain_lead = (lead, plain_lead) if plain_lead == "> " else ("", "")
        else:
            self._lines.append(line)

    def _parts_of(self, line: Line, runs: Runs) -> list[Runs]:
        """None if it fits. A run that is cut keeps its style on both sides."""
        room = self._max_bytes - len("".join(line.block))
        size = sum(len(text.encode()) for text, _ in runs)
        if line.size <= room or size <= 8:
            return []
        limit = max(4, size * room // line.size * 9 // 10)  # Its marks may be unevenly spread.
        parts: list[Runs] = [[]]
        used = 0
        for text, style in runs:
            cut = list(pieces(text, limit))
            for piece in cut:
                if used + len(piece.encode()) > limit:
                    parts.append([])
                    used = 0
                parts[-1].append((piece, style & ~inline.ADDRESS if cut[1:] else style))
                used += len(piece.encode())
        return parts


def _is_blank(text: str) -> bool:
    """A service refuses a message of nothing but spaces and control codes."""
    return all(each <= " " or each in _SPACES or "\u2000" <= each <= "\u200b" for each in text)


def _read(text: bytes, style: int = 0) -> list[Runs]:
    """Each line's runs. A tag or an entity may make a line break, or a receipt's mark."""
    found: list[Runs] = [[]]
    for words, its_style in inline.runs(text, style):
        for index, part in enumerate(unmarked(words).replace("\r", "").split("\n")):
            if index:
                found.append([])
            runs = found[-1]
            # After ! a link would be a picture, which is fetched unasked.
            while its_style & inline.LINK and runs and runs[-1][0].endswith("!"):
                before, before_style = runs.pop()
                runs += [(before.rstrip("!"), before_style)] * bool(before.strip("!"))
            runs += [(part, its_style)] * bool(part)
    return found


def _plain(runs: Runs) -> str:
    return "".join([text for text, _ in runs])


def _width(text: str) -> int:
    return len(text) + sum(each >= _WIDE for each in text[:MAX_TABLE_COLUMNS])
