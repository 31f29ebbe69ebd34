"""notes: lists and text that the user wants kept."""

from typing import TYPE_CHECKING

from memory.notes import MAX_NOTE_BYTES
from system import text
from tools_registry import schema
from tools_registry.tool import DESTRUCTIVE, READ, WRITE, Action, Tool, require

if TYPE_CHECKING:
    from agent.turn import Turn
    from memory.notes import Notes
    from system.shapes import JsonIn, JsonOut

# Each action's risk, its description, and the arguments that it needs.
_ACTIONS = {
    "list": (READ, "List the notes", ()),
    "read": (READ, "Read the note “{}”", ("name",)),
    "append": (WRITE, "Add to the note “{}”", ("name", "text")),
    "edit": (WRITE, "Edit the note “{}”", ("name", "text")),
    "delete": (DESTRUCTIVE, "Delete the note “{}”. This cannot be undone.", ("name",)),
}


def tool(notes: Notes) -> Tool:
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
        return {"deleted": notes.delete(name)}

    return Tool(
        "notes",
        "The user's saved notes and lists. append adds a line, and makes the note if it is new.",
        schema.record(
            "action",
            action=schema.choice("list", "read", "append", "edit", "delete"),
            name=schema.string("Short name of the note"),
            text=schema.string("Text to append, or new text for edit"),
            old=schema.string("edit: the text to replace; omit to replace all"),
            offset=schema.integer(0, 4 * MAX_NOTE_BYTES, "read: next_offset"),
        ),
        _assess,
        run,
    )


def _assess(arguments: JsonIn) -> Action:
    risk, description, needed = _ACTIONS[arguments["action"]]
    require(arguments, *needed)
    name = text.one_line(arguments.get("name", ""), 80)
    return Action(risk, description.format(name), scope=arguments["action"])
