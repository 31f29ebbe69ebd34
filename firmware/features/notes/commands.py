"""`note`: what the owner does to notes and their items, on the screen or in the Web UI."""

from typing import TYPE_CHECKING

from agent.caller import OWNER
from firmware.features.notes.declared import PINNED_NOTE
from memory import lists
from memory.notes import FOLDER, MAX_NOTE_BYTES, title
from system import files
from system.errors import Failure
from tools_registry.commands import Command

if TYPE_CHECKING:
    from memory.notes import Notes
    from system.settings import Settings
    from system.shapes import JsonOut
    from tools_registry.request import Request

_CHANGES = ("add", "tick", "untick", "remove", "clear")
_OPS = ("list", "read", "new", "delete", "pin", "unpin") + _CHANGES


def note_commands(notes: Notes, settings: Settings) -> list[Command]:
    async def run(request: Request) -> JsonOut:
        op = request.choice("op", _OPS, "list")
        if op == "list":
            listed = [{"name": file, "title": title(file)} for file in in_order(settings)]
            return {"notes": listed, "pinned": settings[PINNED_NOTE]}
        if op == "new":
            return {"name": create(notes, request.text("name"))}
        file = notes.existing(request.text("name"))
        if op == "delete":
            delete(notes, settings, file)
            return {"name": file}
        if op in ("pin", "unpin"):
            pin(settings, file, op == "pin")
        elif op in _CHANGES:
            await change(notes, file, op, request.text("text", ""), request.integer("at", 0))
        lines = enumerate(await lists.parse(notes.whole(file)))
        return {
            "name": file,
            "title": title(file),
            "path": f"{FOLDER}/{file}",
            "max_bytes": MAX_NOTE_BYTES,
            "is_pinned": settings[PINNED_NOTE] == file,
            "lines": [[at, x.kind, x.text, x.is_ticked] for at, x in lines if x.kind != "blank"],
        }

    return [Command("note", OWNER, run, is_slow=True)]


def in_order(settings: Settings) -> list[str]:
    """The notes' files, with the pinned one first."""
    stored, pinned = files.names(FOLDER), settings[PINNED_NOTE]
    return [pinned] * (pinned in stored) + [file for file in stored if file != pinned]


def create(notes: Notes, name: str) -> str:
    """Returns its file. A note that has the name already is left as it is."""
    return notes.find(name) or notes.append(name, "")


def delete(notes: Notes, settings: Settings, file: str) -> None:
    notes.delete(file)
    pin(settings, file, False)


def pin(settings: Settings, file: str, is_pinned: bool) -> None:
    if is_pinned or settings[PINNED_NOTE] == file:
        settings.set(PINNED_NOTE.key, file if is_pinned else "")


async def change(notes: Notes, file: str, op: str, item: str = "", at: int = 0) -> None:
    """Works on the note as it is now, so whatever the agent has changed stays."""

    async def apply(lines: list[lists.Line]) -> None:
        if op == "add":
            lists.add(lines, item)
        elif op == "clear":
            lines[:] = [line for line in lines if not line.is_ticked]
        elif not item:
            raise Failure("bad_request", "text must be given.")
        elif op == "remove":
            lines.remove(lists.shown_at(lines, at, item))
        else:
            lists.shown_at(lines, at, item).tick(op == "tick")

    await notes.change(file, apply)
