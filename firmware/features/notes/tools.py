"""notes: lists and text that the user wants kept."""

from typing import TYPE_CHECKING

from agent.receipts import quoted
from memory.notes import FOLDER, MAX_NOTE_BYTES
from system import text
from system.shares import Shareable
from tools_registry import schema
from tools_registry.tool import DESTRUCTIVE, READ, WRITE, Action, Tool, ToolError, require

if TYPE_CHECKING:
    from agent.turn import Turn
    from memory.lists import Line
    from memory.notes import Notes
    from system.shapes import JsonIn, JsonOut
    from system.shares import Shares

# Each action's risk, its description, and the arguments that it needs.
_ACTIONS = {
    "list": (READ, "List the notes", ()),
    "read": (READ, "Read the note “{}”", ("name",)),
    "append": (WRITE, "Add to the note “{}”", ("name", "text")),
    "edit": (WRITE, "Edit the note “{}”", ("name", "text")),
    "tick": (WRITE, "Tick “{1}” in the note “{0}”", ("name", "text")),
    "untick": (WRITE, "Untick “{1}” in the note “{0}”", ("name", "text")),
    "remove": (WRITE, "Remove “{1}” from the note “{0}”", ("name", "text")),
    "delete": (DESTRUCTIVE, "Delete the note “{}”. This cannot be undone.", ("name",)),
}
# For each action on an item, its key in the result, and its receipt.
_ITEM_ACTIONS = {
    "tick": ("ticked", "Ticked {} in {}"),
    "untick": ("unticked", "Unticked {} in {}"),
    "remove": ("removed", "Removed {} from {}"),
}
_MAX_ITEM_BYTES = 200  # Of an item in a result.


def shareable(notes: Notes) -> list[Shareable]:
    return [Shareable("Note", f"{FOLDER}/{note['name']}") for note in notes.summaries()]


def tool(notes: Notes, shares: Shares) -> Tool:
    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        action, name = arguments["action"], arguments.get("name", "")
        if action == "list":
            return {"notes": notes.summaries()}
        if action == "read":
            return notes.read(name, arguments.get("offset", 0))
        if action == "append":
            return {"appended_to": notes.append(name, arguments["text"])}
        if action == "edit":
            return {"edited": notes.edit(name, arguments.get("old"), arguments["text"])}
        if action in _ITEM_ACTIONS:
            return await _change_item(notes, notes.existing(name), action, arguments["text"])
        return {"deleted": notes.delete(name)}

    def is_shared(file: object) -> bool:
        return f"{FOLDER}/{file}" in shares.paths

    def assess_shared(arguments: JsonIn) -> Action:
        """A private note is as one that is not there. Adding to one tells nothing of it."""
        action = _assess(arguments)
        if arguments["action"] not in ("list", "append") and not is_shared(
            notes.find(arguments["name"])
        ):
            raise ToolError("not_found: the owner has shared no such note. List the notes.")
        return action

    async def run_shared(arguments: JsonIn, turn: Turn) -> JsonOut:
        if arguments["action"] == "list":
            return {"notes": [note for note in notes.summaries() if is_shared(note["name"])]}
        assess_shared(arguments)  # It may have been taken back while the owner was asked.
        result = await run(arguments, turn)
        return {"appended_to": arguments["name"]} if "appended_to" in result else result

    return Tool(
        "notes",
        "The user's saved notes and lists. append adds a line, and makes the note if it is new.",
        schema.record(
            "action",
            action=schema.choice(
                "list", "read", "append", "edit", "tick", "untick", "remove", "delete"
            ),
            name=schema.string("Short name of the note. Needed except for list"),
            text=schema.string("Text to append, new text for edit, or the item"),
            old=schema.string("edit: the text to replace; omit to replace all"),
            offset=schema.integer(0, 4 * MAX_NOTE_BYTES, "read: next_offset"),
        ),
        _assess,
        run,
    ).open_to_guests(assess=assess_shared, run=run_shared)


async def _change_item(notes: Notes, file: str, action: str, wanted: str) -> JsonOut:
    from memory import lists

    is_ticked = None if action == "remove" else action == "tick"

    async def change(lines: list[Line]) -> JsonOut:
        line = await lists.find(lines, wanted, is_ticked)
        result = {_ITEM_ACTIONS[action][0]: text.clip(line.text, _MAX_ITEM_BYTES), "note": file}
        if line.is_ticked == is_ticked:
            return result | {"already": True}
        lines.remove(line) if is_ticked is None else line.tick(is_ticked)
        return result

    return await notes.change(file, change)


def _assess(arguments: JsonIn) -> Action:
    risk, description, needed = _ACTIONS[arguments["action"]]
    require(arguments, *needed)
    name = text.one_line(arguments.get("name", ""), 80)
    # Where something is lost, it matters too who chose the note.
    stored = arguments["text"] if arguments["action"] == "append" else None
    return Action(
        risk,
        description.format(name, text.one_line(arguments.get("text", ""), 80)),
        scope=arguments["action"],
        text=stored,
        receipt=lambda result: _receipt(arguments, result),
    )


def _receipt(arguments: JsonIn, result: JsonIn) -> str:
    def note(key: str) -> str:
        name = str(result[key])
        return "the note " + quoted(name[:-3] if name.endswith(".md") else name)

    if "appended_to" in result:
        return f"Added to {note('appended_to')}: {quoted(arguments['text'])}"
    if "note" in result and "already" not in result:
        key, receipt = _ITEM_ACTIONS[arguments["action"]]
        return receipt.format(quoted(result[key]), note("note"))
    if "edited" in result:
        return "Edited " + note("edited")
    return "Deleted " + note("deleted") if "deleted" in result else ""
