"""The view of Markdown that is arriving. A finished line is drawn once; the last is redrawn."""

import lvgl as lv

from system.markdown import lines
from ui import theme, widgets
from ui.markdown import blocks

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
        self._header: list[bytes] = []
        self._follows_header = False
        self._shared: list[bytes] = []  # Lines of code or plain text that will share a label.
        self._shared_bytes = 0
        self._tail: lv.obj | None = None  # The widget for all that is not final yet.

    def feed(self, piece: str) -> None:
        """A line break after the last piece makes its line final."""
        self._lines.feed(piece)

    def draw(self) -> bool:
        """Draws some of what was fed. Returns whether more is waiting."""
        if self._tail:
            self._tail.delete()
            self._tail = None
        for _ in range(LINES_PER_DRAW):
            line = self._lines.take()
            if line is None:
                self._draw_tail(self._lines.rest())
                return False
            self._add(line)
        return True

    def _add(self, line: bytes) -> None:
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
        else:
            self._add_block(*lines.classify(line))

    def _add_block(self, kind: str, text: bytes, level: int, mark: str) -> None:
        if kind == "table":
            self._add_table_row(text)
            return
        self._end_inset()
        if kind == "blank":
            self._wants_gap = True
            return
        self._spaced(blocks.block(self._holder(), kind, text, level, mark))
        self._blocks += 1
        self._wants_gap = False

    def _add_table_row(self, row: bytes) -> None:
        follows_header, self._follows_header = self._follows_header, not self._inset
        if follows_header and lines.is_table_rule(row):
            return
        cells = lines.cells(row)
        if not self._inset:
            self._inset = self._new_inset()
            self._header = cells
        blocks.table_row(self._inset, cells, self._header)
        self._blocks += 1

    def _new_inset(self) -> lv.obj:
        self._end_inset()
        self._wants_gap = True
        inset = self._spaced(blocks.inset(self._holder()))
        self._blocks += 1
        return inset

    def _end_inset(self) -> None:
        if self._inset:
            self._seal_shared()
            self._inset, self._fence, self._wants_gap = None, b"", True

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
            return blocks.code(self._inset, text)
        return widgets.paragraph(self._holder(), text.decode())

    def _draw_tail(self, rest: bytes) -> None:
        if rest.lstrip()[:3] in (b"```", b"~~~") or not rest.strip(b" `"):
            rest = b""  # A fence, or the start of one.
        if self._fence or self._blocks >= MAX_STYLED_BLOCKS:
            self._tail = self._label_for(self._shared + ([self._unindented(rest)] if rest else []))
        elif rest and not rest.lstrip().startswith(b"|"):  # A table's row waits for its end.
            self._tail = self._spaced(blocks.block(self._holder(), *lines.classify(rest)))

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
