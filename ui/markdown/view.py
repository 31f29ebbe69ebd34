"""The view of Markdown that is arriving. A finished line is drawn once; the last is redrawn."""

from typing import TYPE_CHECKING

import lvgl as lv

from system.markdown import lines
from ui import theme, widgets
from ui.markdown import blocks

if TYPE_CHECKING:
    from ui.markdown.table import Table

LINES_PER_DRAW = 4
SECTION_BLOCKS = 12  # LVGL lays out all of a column again when one child changes.
MAX_STYLED_BLOCKS = 200  # Later lines share plain labels, so a huge reply needs few widgets.
SHARED_LABEL_BYTES = 1500


class MarkdownView:
    def __init__(self, parent: lv.obj) -> None:
        self._root = self._section = widgets.column(parent, pad_gap=theme.TEXT_GAP)
        self._section_end = SECTION_BLOCKS
        self._lines = lines.Lines()
        self._blocks = 0
        self._wants_gap = False
        self._fence = b""
        self._fence_indent = 0
        self._inset: lv.obj | None = None  # The block of code, or the table, that is being filled.
        self._table: Table | None = None
        self._ended_table: Table | None = None  # It may have rows left to draw.
        self._follows_header = False
        self._doubtful = b""  # A line with a pipe. The next one tells whether it heads a table.
        self._indents: list[int] = []
        self._inset_width = 0
        self._shared: list[bytes] = []  # Lines of code or plain text that will share a label.
        self._shared_bytes = 0
        self._tail: list[lv.obj] = []  # The widgets for all that is not final yet.

    def feed(self, piece: str) -> None:
        """A line break after the last piece makes its line final."""
        self._lines.feed(piece)

    def draw(self) -> bool:
        """Draws some of what was fed. Returns whether more is waiting."""
        while self._tail:
            self._tail.pop().delete()
        for _ in range(LINES_PER_DRAW):
            if self._ended_table and self._ended_table.draw():
                continue
            self._ended_table, line = None, self._lines.take()
            if line is not None:
                self._add(line)
            elif not (self._table and self._table.draw()):  # Only now, so that it is drawn once.
                self._draw_tail(self._lines.rest())
                return False
        return True

    def _add(self, line: bytes) -> None:
        doubtful, self._doubtful = self._doubtful, b""
        if doubtful and lines.is_table_rule(line):
            self._add_table_row(doubtful)
        elif doubtful:
            self._add_block(doubtful)
        fence = lines.fence(line)
        if self._fence:
            if fence.startswith(self._fence) and line.strip() == fence:
                self._end_inset()
            else:
                self._share(self._unindented(line))
        elif self._blocks >= MAX_STYLED_BLOCKS:
            self._end_inset()
            self._share(line)
        elif fence:
            self._inset = self._new_inset()
            self._fence, self._fence_indent = fence, line.find(fence)
        elif b"|" not in line:
            self._add_block(line)
        elif self._table or lines.classify(line)[0] == "table":
            self._add_table_row(line)
        else:
            self._doubtful = line

    def _add_block(self, line: bytes) -> None:
        kind, text, level, mark = lines.classify(line, self._indents)
        self._end_inset()
        if kind == "blank":
            self._wants_gap = True
            return
        self._spaced(blocks.block(self._holder(), kind, text, level, mark))
        self._blocks += 1
        self._wants_gap = False

    def _add_table_row(self, row: bytes) -> None:
        from ui.markdown.table import Table

        follows_header, self._follows_header = self._follows_header, not self._table
        if self._table and follows_header and lines.is_table_rule(row):
            return
        if not self._table:
            self._inset = self._new_inset()
            self._table = Table(self._inset, self._inset_width)
        self._table.add(lines.cells(row))
        self._blocks += 1

    def _new_inset(self) -> lv.obj:
        self._end_inset()
        self._wants_gap = True
        inset = self._spaced(blocks.inset(self._holder()))
        self._blocks += 1
        if not self._inset_width:
            inset.update_layout()
            self._inset_width = inset.get_content_width()
        return inset

    def _end_inset(self) -> None:
        if self._inset:
            self._seal_shared()
            self._inset, self._fence, self._wants_gap = None, b"", True
            self._ended_table, self._table = self._table, None

    def _share(self, line: bytes) -> None:
        self._shared.append(line)
        self._shared_bytes += len(line) + 1
        if self._shared_bytes >= SHARED_LABEL_BYTES:
            self._seal_shared()

    def _seal_shared(self) -> None:
        self._label_for(self._shared)
        self._shared, self._shared_bytes = [], 0

    def _label_for(self, shared: list[bytes]) -> lv.obj | None:
        if not shared:
            return None
        text = b"\n".join(shared)
        if self._fence and self._inset:
            return blocks.code(self._inset, text, self._inset_width)
        return widgets.paragraph(self._holder(), text.decode())

    def _draw_tail(self, rest: bytes) -> None:
        if rest.lstrip()[:3] in (b"```", b"~~~") or not rest.strip(b" `"):
            rest = b""  # A fence, or the start of one.
        if self._fence or self._blocks >= MAX_STYLED_BLOCKS:
            label = self._label_for(self._shared + ([self._unindented(rest)] if rest else []))
            self._tail = [label] if label else []
            return
        if self._table or rest.lstrip().startswith(b"|") or lines.is_table_rule(rest):
            rest = b""  # A table's row waits for its end.
        indents = self._indents[:]
        for line in (self._doubtful, rest):
            if line:
                block = blocks.block(self._holder(), *lines.classify(line, indents))
                self._tail.append(block if self._tail else self._spaced(block))

    def _holder(self) -> lv.obj:
        """Where the next block goes."""
        if self._blocks >= self._section_end:
            self._section = widgets.column(self._root, pad_gap=theme.TEXT_GAP)
            self._section_end = self._blocks + SECTION_BLOCKS
        return self._section

    def _unindented(self, line: bytes) -> bytes:
        indent = self._fence_indent if self._fence else 0
        return line[:indent].lstrip() + line[indent:]

    def _spaced(self, widget: lv.obj) -> lv.obj:
        if self._wants_gap and self._blocks:
            widgets.styled(widget, margin_top=blocks.PARAGRAPH_GAP_PX)
        return widget
