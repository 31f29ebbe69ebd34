"""Makes messages of Markdown, each of which fits its service and stands alone."""

from typing import TYPE_CHECKING

from channels.services.rewriting import Line, Writer
from system.pacing import Pacer

if TYPE_CHECKING:
    from channels.services.dialect import Dialect


class Text:
    """One message. `marked` is in the service's dialect, and empty once that has been refused.

    `buttons` are a label and its data each. One that `is_draft` will be edited again.
    """

    def __init__(self, marked: str, plain: str, is_formatted: bool) -> None:
        self.marked = marked
        self.plain = plain
        self.is_formatted = is_formatted  # If not, `marked` only escapes.
        self.buttons: list[tuple[str, str]] = []
        self.is_draft = False


async def messages(markdown: str, verbatim: str, dialect: Dialect, max_bytes: int) -> list[Text]:
    """`verbatim` follows as it is. Each ends at a paragraph, line or word if one is near."""
    pacer, gap = Pacer(), len(dialect.line_break)
    texts: list[Text] = []
    held: list[Line] = []
    sizes = [0]  # Of the message up to each held line.

    def size_with(line: Line) -> int:
        is_in_block = held and held[-1].block is line.block
        return sizes[-1] + line.size + (0 if is_in_block else len("".join(line.block)))

    def hold(line: Line) -> None:
        if held or not line.is_blank:
            sizes.append(size_with(line) + gap)
            held.append(line)

    for line in await Writer(dialect, max_bytes).lines(markdown, verbatim):
        while held and size_with(line) > max_bytes:
            late = [n for n in range(len(held)) if sizes[n] > max_bytes // 2]
            end = ([len(held)] + [n for n in late if not (held[n].plain or held[n].is_code)])[-1]
            texts.append(_joined(held[:end], dialect))
            rest, held, sizes = held[end:], [], [0]
            for each in rest:
                hold(each)
        hold(line)
        await pacer.rest()
    return texts + [_joined(held, dialect)] if held else texts


def _joined(held: list[Line], dialect: Dialect) -> Text:
    while held[-1].is_blank:
        held.pop()
    parts = [held[0].block[0], held[0].marked]
    for index, line in enumerate(held[1:]):
        before = held[index]
        if before.block is line.block:
            parts.append("\n" if line.is_code else dialect.line_break)
        else:
            parts += [before.block[1], dialect.line_break, line.block[0]]
        parts.append(line.marked)
    marked, plain = "".join(parts + [held[-1].block[1]]), "\n".join([line.plain for line in held])
    return Text(marked, plain, any(line.is_formatted for line in held))
