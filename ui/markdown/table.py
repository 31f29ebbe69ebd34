"""A table whose columns are as wide as their words need. If they cannot be, its rows are lists."""

from typing import TYPE_CHECKING

import lvgl as lv

from system.markdown import inline
from ui import theme, widgets
from ui.markdown import blocks, wrapping

if TYPE_CHECKING:
    Runs = list[tuple[str, int]]  # One cell's pieces of text, each with its style.

_GAP = theme.SPACE_3
_SHARES = 255  # The most that LVGL divides a row into.
_SLACK_PX = 4  # For the rounding of a share.
_NARROWEST_PX = 104  # For a column of running text, however short its words.
_ROWS_THAT_SHAPE = 8  # A later row moves the columns only if a word of it would not fit.
_RULE = {"border_side": lv.BORDER_SIDE.TOP, "border_width": 1, "border_color": theme.BORDER}


class Table:
    """Its first row is the header. `room` is the width of `parent`."""

    def __init__(self, parent: lv.obj, room: int) -> None:
        self._parent = parent
        self._room = room
        self._rows: list[list[Runs]] = []
        self._least: list[int] = []  # Each column's widest word.
        self._most: list[int] = []  # And its widest line.
        self._widths: list[int] = []  # Empty while the rows are lists.
        self._drawn = 0
        self._made = 0

    def add(self, cells: list[bytes]) -> None:
        row = [inline.runs(cell) for cell in cells]
        if not self._rows:
            self._least, self._most = [0] * len(row), [0] * len(row)
        self._rows.append(row)
        for column, runs in enumerate(row[: len(self._least)]):
            text, font = _text_and_font(runs)
            whole = wrapping.width(text, font)
            least = max(wrapping.widest_word(text, font), min(whole, _NARROWEST_PX))
            self._least[column] = max(self._least[column], least + _SLACK_PX)
            self._most[column] = max(self._most[column], whole + _SLACK_PX)
        is_tight = any(least > width for least, width in zip(self._least, self._widths))
        if is_tight or len(self._rows) <= _ROWS_THAT_SHAPE:
            widths = _shared_out(
                self._room - _GAP * (len(self._least) - 1), self._least, self._most
            )
            if widths != self._widths:
                self._widths, self._drawn = widths, 0

    def draw(self) -> bool:
        """Draws one row, in the place of any that it had. False if there was none left."""
        index = self._drawn
        if index == len(self._rows):
            return False
        row = widgets.box(
            self._parent, flex_flow=lv.FLEX_FLOW.ROW, pad_ver=theme.SPACE_2, pad_gap=_GAP
        )
        if index:
            widgets.styled(row, pad_top=theme.SPACE_3, **_RULE)
        if index < self._made:
            self._parent.get_child(index).delete()
            row.move_to_index(index)
        self._drawn, self._made = index + 1, max(self._made, index + 1)
        cells, color = self._rows[index], theme.TEXT if index else theme.ACCENT
        if len(cells) > len(self._widths):
            _cell(row, self._listed(index), self._room, color)
        else:
            for runs, width in zip(cells + [[]] * len(self._widths), self._widths):
                # As a share, so that it still fits its parent after the screen has turned.
                _cell(row, runs, width, color).set_flex_grow(max(1, _SHARES * width // self._room))
        return True

    def _listed(self, index: int) -> Runs:
        names, listed = self._rows[0], []
        for column, runs in enumerate(self._rows[index]):
            if column:
                listed.append(("\n" if index else ", ", 0))
            if index and column < len(names) and names[column]:
                listed.append((_text_and_font(names[column])[0] + ": ", inline.ADDRESS))
            listed += runs
        return listed


def _shared_out(room: int, least: list[int], most: list[int]) -> list[int]:
    spare, wanted = room - sum(least), sum(most) - sum(least)
    if spare < 0:
        return []
    if wanted <= spare:
        return [width + (spare - wanted) // len(most) for width in most]
    return [low + spare * (high - low) // wanted for low, high in zip(least, most)]


def _cell(row: lv.obj, runs: Runs, width: int, color: int) -> lv.obj:
    text, font = _text_and_font(runs)
    text, wrapped = wrapping.at_spaces(text, font, width - _SLACK_PX), []
    for piece, style in runs:
        wrapped.append((text[: len(piece)], style))
        text = text[len(piece) :]
    return blocks.styled_text(row, wrapped, "small", color)


def _text_and_font(runs: Runs) -> tuple[str, str]:
    """A cell with any code is measured as if it were all code, which is wider."""
    has_code = any(style & inline.CODE for _, style in runs)
    return "".join([piece for piece, _ in runs]), "mono" if has_code else "small"
