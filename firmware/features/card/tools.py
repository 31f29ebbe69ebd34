"""The agent's folder on the owner's card. It may add files and add to them, but not delete."""

from typing import IO, TYPE_CHECKING

from memory.documents.folder import OUTSIDE
from system import files, text
from system.card import AGENT, MEDIA
from system.card_paths import (
    DOCUMENT_EXTENSIONS,
    FOREIGN_EXTENSIONS,
    TEXT_EXTENSIONS,
    extension,
    resolve,
)
from system.errors import HardwareError
from system.shares import Shareable
from tools_registry import schema
from tools_registry.tool import READ, SENSITIVE, WRITE, Action, Group, Tool, ToolError, filled

if TYPE_CHECKING:
    from agent.turn import Turn
    from channels.dispatcher import Dispatcher
    from system.card import Card
    from system.clock import Clock
    from system.shapes import JsonIn, JsonOut
    from system.shares import Shares

APPEND, READ_LOG = "sd_agent_append", "sd_agent_log"
MAX_WRITE_BYTES = 4096
PAGE_BYTES = 4096
PAGE_ENTRIES = 64
_MAX_OFFSET = (1 << 30) - 1


def shareable(card: Card) -> list[Shareable]:
    """The folders at the top of the agent's own."""
    try:
        with card:
            names = [name for name, is_folder, _ in card.entries(AGENT) if is_folder]
    except HardwareError:
        return []
    return [Shareable("Folder on the SD card", f"{AGENT}/{name}") for name in sorted(names)]


def group(card: Card, shares: Shares, clock: Clock, dispatcher: Dispatcher) -> Group:
    async def list_folder(arguments: JsonIn, turn: Turn) -> JsonOut:
        folder, offset = resolve(AGENT, arguments.get("path", "")), arguments.get("offset", 0)
        entries: list[JsonOut] = []
        page = {"path": folder, "entries": entries}
        name_bytes = 0
        with card:
            for index, (name, is_folder, size) in enumerate(card.entries(folder)):
                if len(entries) == PAGE_ENTRIES or name_bytes > PAGE_BYTES:
                    return page | {"next_offset": index}
                if index >= offset:
                    name_bytes += len(name.encode())
                    entry: JsonOut = {"name": name, "bytes": size}
                    entries.append({"name": name + "/"} if is_folder else entry)
        return page

    async def read(arguments: JsonIn, turn: Turn) -> JsonOut:
        from memory.documents import plain

        path, offset = _readable(arguments), arguments.get("offset", 0)
        with card:
            source, start = await plain.text_file(card, path)
            with open(source, "rb") as file:
                size = file.seek(0, 2)
                offset = max(start, _whole_from(file, size + offset) if offset < 0 else offset)
                file.seek(offset)
                data = file.read(PAGE_BYTES + 1)
        end = text.boundary(data, PAGE_BYTES)
        page = {"path": path, "bytes": size, "text": _decoded(data[:end])}
        return page | {"next_offset": offset + end} if offset + end < size else page

    async def write(arguments: JsonIn, turn: Turn) -> JsonOut:
        path, data = _text_file(arguments), _data(arguments)
        with card:
            files.make_folders(path.rpartition("/")[0])
        card.create(path, (data,))
        return {"path": path, "bytes": len(data)}

    async def append(arguments: JsonIn, turn: Turn) -> JsonOut:
        path = _text_file(arguments)
        size = card.append(path, _data(arguments), is_lines=path.lower().endswith(".csv"))
        return {"path": path, "bytes": size}

    async def summarise(arguments: JsonIn, turn: Turn) -> JsonOut:
        from firmware.features.card import summary

        return await summary.for_model(card, clock, arguments)

    async def send(arguments: JsonIn, turn: Turn) -> JsonOut:
        from firmware.features.card import sending

        if not filled(arguments, "log"):
            file = sending.stored(card, _sendable(arguments), turn)
        elif filled(arguments, "column"):
            file = await sending.chart(card, clock, arguments)
        else:
            file = await sending.table(card, arguments["log"])
        return await sending.send(dispatcher, file, turn)

    def shared_folders() -> list[str]:
        return [path for path in shares.paths if path.startswith(AGENT + "/")]

    def within_shared(tool: Tool) -> Tool:
        def assess(arguments: JsonIn) -> Action:
            place = resolve(AGENT, arguments.get("path", "")).lower() + "/"  # FAT ignores case.
            is_shared = any(place.startswith(folder.lower() + "/") for folder in shared_folders())
            if not is_shared and place != AGENT + "/":
                raise ToolError(f"not_found: the owner has shared no such folder. List {AGENT}.")
            return tool.assess(arguments)

        async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
            if resolve(AGENT, arguments.get("path", "")) != AGENT:
                return await tool.run(arguments, turn)
            names = [folder[len(AGENT) + 1 :] + "/" for folder in shared_folders()]
            return {"path": AGENT, "entries": [{"name": name} for name in names]}

        return tool.open_to_guests(assess=assess, run=run)

    path = schema.string("Such as logs/day1.csv; ends in .txt, .md, .json or .csv")
    offset = schema.integer(0, _MAX_OFFSET, "next_offset of the last page")
    either_end = schema.integer(
        -_MAX_OFFSET, _MAX_OFFSET, "next_offset of the last page, or -2000 for the last 2000 bytes"
    )
    tools = [
        Tool(
            "sd_agent_list",
            f"List {AGENT}, your folder on the SD card, or a folder in it.",
            schema.record(path=schema.string(), offset=offset),
            lambda arguments: Action(READ, "List " + resolve(AGENT, arguments.get("path", ""))),
            list_folder,
        ),
        Tool(
            "sd_agent_read",
            f"Read a text, HTML, .docx or PDF file in {AGENT}. memory search covers them.",
            schema.record("path", path=schema.string(), offset=either_end),
            _assess_read,
            read,
        ),
        Tool(
            "sd_agent_write",
            f"Create a text file of up to 4 KB in {AGENT}. It never replaces or deletes one.",
            schema.record("path text", path=path, text=schema.string()),
            lambda arguments: Action(
                WRITE,
                "Create " + _text_file(arguments),
                text=arguments["text"],
                receipt=lambda result: "Created " + result["path"],
            ),
            write,
        ),
        Tool(
            APPEND,
            f"Add up to 4 KB to the end of a text file in {AGENT}, making it if it is new. "
            "End each line with \\n. Apps and scripts log numbers with claw.log.",
            schema.record("path text", path=path, text=schema.string()),
            lambda arguments: Action(
                WRITE,
                "Add to " + _text_file(arguments),
                text=arguments["text"],
                receipt=lambda result: "Added to " + result["path"],
            ),
            append,
        ),
    ]
    log = Tool(
        READ_LOG,
        "Sum up a log that claw.log keeps in logs/: each column's count, min, max and mean "
        "over a span, and the log's last rows.",
        schema.record(
            "name",
            name=schema.string("Such as meter"),
            start=schema.string("Local, as 2027-01-31 or 2027-01-31T08:00. Default: a day ago"),
            end=schema.string("Likewise, and included. Default: now"),
            column=schema.string("Also give this column's course over the span"),
            points=schema.integer(1, 60, "At most so many steps in that course"),
        ),
        lambda arguments: Action(READ, "Read the log " + text.one_line(arguments["name"], 80)),
        summarise,
    )
    sender = Tool(
        "send_file",
        "Send a file, a whole log as CSV, or a chart of a log's column, to the owner's chat.",
        schema.record(
            path=schema.string(f"In {AGENT} or {MEDIA}"),
            log=schema.string("In place of path: a log's name"),
            column=schema.string("With log: draw this column"),
            start=schema.string("Of the chart, as for sd_agent_log"),
            end=schema.string(),
        ),
        _assess_send,
        send,
    )
    tools = [within_shared(tool) for tool in tools] + [log, sender]
    return Group(
        "card", "documents and logs on the SD card, sending one", tools, services=("log", "card")
    )


def _whole_from(file: IO[bytes], start: int) -> int:
    """Where the first whole line from there begins or, failing that, the first character."""
    if start <= 0:
        return 0
    file.seek(start - 1)
    data = file.read(PAGE_BYTES)
    skipped = data.find(b"\n", 0, len(data) - 1) + 1
    if not skipped:
        skipped = 1
        while skipped < len(data) and data[skipped] & 0xC0 == 0x80:
            skipped += 1
    return start - 1 + skipped


def _data(arguments: JsonIn) -> bytes:
    data: bytes = arguments["text"].encode()
    if len(data) > MAX_WRITE_BYTES:
        raise ToolError(
            f"too_large: a call takes at most {MAX_WRITE_BYTES} bytes. Add the rest with {APPEND}."
        )
    return data


def _text_file(arguments: JsonIn) -> str:
    return resolve(AGENT, arguments["path"], TEXT_EXTENSIONS)


def _readable(arguments: JsonIn) -> str:
    kinds = TEXT_EXTENSIONS + tuple(k for k in DOCUMENT_EXTENSIONS if k not in TEXT_EXTENSIONS)
    path = resolve(AGENT, arguments["path"])
    return path if extension(path) in FOREIGN_EXTENSIONS else resolve(AGENT, path, kinds)


def _assess_read(arguments: JsonIn) -> Action:
    path = _readable(arguments)
    is_own = extension(path) in ("json", "csv") or path.lower().startswith(AGENT + "/logs/")
    return Action(READ, "Read " + path, source="" if is_own else OUTSIDE)


def _sendable(arguments: JsonIn) -> str:
    path = arguments["path"]
    return resolve(MEDIA if path.lower().startswith(MEDIA + "/") else AGENT, path)


def _assess_send(arguments: JsonIn) -> Action:
    if len(filled(arguments, "path", "log")) != 1:
        raise ToolError("bad_arguments: give either path or log. Call it again.")
    if filled(arguments, "path"):
        what = _sendable(arguments)
    else:
        what = "a chart of " * len(filled(arguments, "column")) + "the log "
        what += text.one_line(arguments["log"], 80)
    # It goes only to the owner, so outside text gains nothing by choosing the file.
    return Action(
        SENSITIVE,
        f"Send {what} to your chat",
        text="",
        receipt=lambda result: f"Sent {result['name']} to {result['sent_to']}",
    )


def _decoded(data: bytes) -> str:
    try:
        if b"\0" not in data:  # UTF-16 without a mark would pass for UTF-8.
            return data.decode()
    except UnicodeError:
        pass
    raise ToolError(
        "not_text: the file is not UTF-8 text, or offset is not a next_offset. "
        "Ask the user to save it as UTF-8."
    )
