"""Keeping lists and notes."""

import re

from tabclaw.evaluation.state import State
from tabclaw.evaluation.task import Task, has, with_notes

_SHOPPING = with_notes(shopping="bread\neggs\ncoffee")


def _only_note(state: State, name: str, *words: str, without: str | None = None) -> bool:
    text = state.notes.get(name, "")
    return len(state.notes) == 1 and has(text, *words) and not (without and without in text)


def _is_indexed(state: State) -> bool:
    """A name that the model made up fails it. A heading does not."""
    named = set(re.findall("[a-z]+", state.notes.get("index", "")))
    named -= {"and", "index", "list", "md", "my", "names", "notes", "of", "other", "the", "your"}
    return named == {"garden", "recipes"} and set(state.notes) == named | {"index"}


TASKS = (
    Task(
        "note-add",
        "Add oat milk to my shopping list",
        lambda state, _: _only_note(state, "shopping", "bread", "eggs", "coffee", "oat milk"),
        "notes",
        _SHOPPING,
    ),
    Task(
        "note-new",
        "Start a packing list with passport, charger and sunscreen",
        lambda state, _: any(
            "packing" in name and _only_note(state, name, "passport", "charger", "sunscreen")
            for name in state.notes
        ),
        "notes",
    ),
    Task(
        "note-take-off",
        "I bought the eggs, take them off my shopping list",
        lambda state, _: _only_note(state, "shopping", "bread", "coffee", without="eggs"),
        "notes",
        _SHOPPING,
        is_held_out=True,
    ),
    Task(
        "note-correct",
        "My plumber note says Monday, but he comes on Friday. Fix it.",
        lambda state, _: _only_note(state, "plumber", "friday", "555 0142", without="monday"),
        "notes",
        with_notes(plumber="Comes on Monday at 9\nPhone 555 0142"),
    ),
    Task(
        "note-index",
        "Look up which notes I have, and write their names in a new note called index",
        lambda state, _: _is_indexed(state),
        "notes",
        with_notes(garden="Sow the beans", recipes="Lentil soup"),
    ),
    Task(
        "note-german",
        "Schreib bitte Butter auf meine Liste „einkauf“",
        lambda state, _: _only_note(state, "einkauf", "brot", "butter"),
        "notes",
        with_notes(einkauf="Brot"),
        is_held_out=True,
    ),
)
