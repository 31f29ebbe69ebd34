"""send_file: a file, a log or its chart goes to a chat that the owner alone reads."""

from typing import TYPE_CHECKING, Iterator

from channels.file import File
from channels.link import Outgoing
from firmware.features.card.series import Series
from firmware.features.card.summary import span_of
from system import card_csv, files
from system.card_logs import Log
from system.pacing import Pacer
from tools_registry.tool import ToolError

if TYPE_CHECKING:
    from agent.turn import Turn
    from channels.dispatcher import Dispatcher
    from system.card import Card
    from system.clock import Clock
    from system.shapes import JsonIn, JsonOut

_NO_CHAT = (
    "no_chat: the owner has no chat of their own that carries files. "
    "Tell them where the file is: the Web UI's Files tab downloads it."
)


def stored(card: Card, path: str, turn: Turn) -> File:
    with card:
        if files.is_folder(path):
            raise ToolError("bad_path: that is a folder. Name one file in it, or give log.")
    file = File.on_card(card, path)
    turn.state.setdefault("sent_files", []).append(path)  # So that a photo does not go twice.
    return file


async def table(card: Card, name: str) -> File:
    """All of it, as the Web UI gives it. It is read twice, since its size goes first."""
    log = Log(card, name)
    columns, size, pacer = log.columns(), 0, Pacer()

    def read() -> Iterator[bytes]:
        return card_csv.for_spreadsheets(log.table(columns))

    for piece in read():
        size += len(piece)
        await pacer.rest()
    return File(log.name + ".csv", size, read)


async def chart(card: Card, clock: Clock, arguments: JsonIn) -> File:
    from firmware.features.card.chart import POINTS, png

    log = Log(card, arguments["log"])
    series = Series(log.columns(), arguments["column"], POINTS)
    start, end = span_of(clock, arguments)
    await log.scan(start, end, series.take)
    if not series.steps:
        raise ToolError("no_rows: that column has no number in that span. Give start and end.")
    title = f"{log.name}: {arguments['column']}"
    data = await png(title, series.steps, lambda time: clock.iso(time)[:16].replace("T", " "))
    return File(log.name + ".png", len(data), lambda: (data,))


async def send(dispatcher: Dispatcher, file: File, turn: Turn) -> JsonOut:
    address = dispatcher.address_for_files(turn.session_id)
    if not address:
        raise ToolError(_NO_CHAT)
    name, _, chat = address.partition(":")
    link = dispatcher.links[name]
    if not 0 < file.size <= link.channel.max_file_bytes:
        limit = f"{link.kind.title} takes 1 to {link.channel.max_file_bytes} bytes"
        raise ToolError(f"bad_size: the file has {file.size}, and {limit}. Tell the user.")
    await link.send(chat, Outgoing(file=file))
    return {"name": file.name, "bytes": file.size, "sent_to": link.kind.title}
