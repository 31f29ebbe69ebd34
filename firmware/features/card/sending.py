"""send_file: a file from the card goes to a chat that the owner alone reads."""

from typing import TYPE_CHECKING

from channels.file import File
from channels.link import Outgoing
from system import files
from tools_registry.tool import ToolError

if TYPE_CHECKING:
    from agent.turn import Turn
    from channels.dispatcher import Dispatcher
    from system.card import Card
    from system.shapes import JsonOut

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
