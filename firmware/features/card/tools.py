"""The agent's folder on the owner's card. It may add files there, but never change or delete."""

from typing import TYPE_CHECKING

from system import files, text
from system.card import AGENT
from system.card_paths import TEXT_EXTENSIONS, resolve
from system.errors import HardwareError
from system.shares import Shareable
from tools_registry import schema
from tools_registry.tool import READ, WRITE, Action, Group, Tool, ToolError

if TYPE_CHECKING:
    from agent.turn import Turn
    from system.card import Card
    from system.shapes import JsonIn, JsonOut
    from system.shares import Shares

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


def group(card: Card, shares: Shares) -> Group:
    async def list_folder(arguments: JsonIn, turn: Turn) -> JsonOut:
        folder, offset = resolve(AGENT, arguments.get("path", "")), arguments.get("offset", 0)
        entries: list[JsonOut] = []
        page = {"path": folder, "entries": entries}
        with card:
            for index, (name, is_folder, size) in enumerate(card.entries(folder)):
                if len(entries) == PAGE_ENTRIES:
                    return page | {"next_offset": index}
                if index >= offset:
                    entry: JsonOut = {"name": name, "bytes": size}
                    entries.append({"name": name + "/"} if is_folder else entry)
        return page

    async def read(arguments: JsonIn, turn: Turn) -> JsonOut:
        path, offset = _text_file(arguments), arguments.get("offset", 0)
        with card, open(path, "rb") as file:
            size = file.seek(0, 2)
            file.seek(offset)
            data = file.read(PAGE_BYTES + 1)
        end = text.boundary(data, PAGE_BYTES)
        page = {"path": path, "bytes": size, "text": _decoded(data[:end], offset)}
        return page | {"next_offset": offset + end} if offset + end < size else page

    async def write(arguments: JsonIn, turn: Turn) -> JsonOut:
        path, data = _text_file(arguments), arguments["text"].encode()
        if len(data) > MAX_WRITE_BYTES:
            raise ToolError(f"too_large: a file holds at most {MAX_WRITE_BYTES} bytes. Split it.")
        with card:
            files.make_folders(path.rpartition("/")[0])
        card.create(path, (data,))
        return {"path": path, "bytes": len(data)}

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
            f"Read a text file in {AGENT}.",
            schema.record("path", path=path, offset=offset),
            lambda arguments: Action(READ, "Read " + _text_file(arguments)),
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
    ]
    summary = "list, read and create text files on the SD card"
    return Group("card", summary, [within_shared(tool) for tool in tools])


def _text_file(arguments: JsonIn) -> str:
    return resolve(AGENT, arguments["path"], TEXT_EXTENSIONS)


def _decoded(data: bytes, offset: int) -> str:
    if offset == 0:
        data = files.without_bom(data)
    try:
        if b"\0" not in data:  # UTF-16 without a mark would pass for UTF-8.
            return data.decode()
    except UnicodeError:
        pass
    raise ToolError(
        "not_text: the file is not UTF-8 text, or offset is not a next_offset. "
        "Ask the user to save it as UTF-8."
    )
