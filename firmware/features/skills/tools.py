"""The skill tools, under the names that Ameba-Claw and PicoClaw give them."""

import json
from collections import OrderedDict
from typing import TYPE_CHECKING, Callable

from firmware.features.skills import builtin, runnable
from firmware.features.skills.activation import shown_body, source_of
from firmware.features.skills.finding import ranked
from firmware.features.skills.skill import Skill, checked_name, decode, lacking
from system import text
from system.errors import Failure
from tools_registry import schema
from tools_registry.tool import DESTRUCTIVE, READ, WRITE, Action, Tool

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.skills.activation import Activation
    from firmware.features.skills.library import Skills
    from memory.conversation import Conversation
    from memory.conversations import Conversations
    from system.shapes import JsonIn, JsonOut

PAGE_BYTES = 6000
MAX_FILE_BYTES = 512 * 1024
_LISTED_DESCRIPTION_BYTES = 160
_MAX_LIST_BYTES = 8000  # A tool's result holds little more.
_MAX_FILES_BYTES = 600  # Beside the instructions.
_HOW_TO_RUN = "Run a .py with script_run: path is folder/file, and argv its shell arguments."
_LUA = "Its Lua scripts cannot run here. Do what they do with your tools, or in Python."


class SkillTools:
    def __init__(self, skills: Skills, activation: Activation, chats: Conversations) -> None:
        self._skills = skills
        self._activation = activation
        self._chats = chats

    def tools(self) -> list[Tool]:
        named = schema.record("name", name=schema.string())
        saved = schema.record(
            "name doc",
            name=schema.string("Letters, digits, _ and -"),
            description=schema.string("When to use it, in a line"),
            doc=schema.string("The steps, in Markdown. {CUR_SKILL_DIR} stands for its folder"),
            code=schema.string("Python for scripts/main.py, to run with script_run"),
        )
        page = schema.record(
            "name",
            name=schema.string(),
            file=schema.string("Omit for the instructions; / lists the files"),
            offset=schema.integer(0, MAX_FILE_BYTES, "next_offset"),
        )
        wanted = schema.record(
            query=schema.string("Words; the best matches come first"),
            offset=schema.integer(0, 1000, "next_offset"),
        )
        taking = "Take up a skill in this conversation, then follow its instructions."
        reading = "Read a skill's instructions or one of its files."
        saving = "Save a way of doing something, for later conversations."
        listing, read = _saying("List the skills"), _reading("Read the skill {}")
        activate = _reading("Activate the skill {}")
        deactivate = _saying("Deactivate the skill {}")
        return [
            Tool("skill_list", "List the skills.", wanted, listing, self._list),
            Tool("skill_activate", taking, named, activate, self._activate),
            Tool("skill_deactivate", "Put a skill down.", named, deactivate, self._deactivate),
            Tool("skill_read", reading, page, read, self._read),
            Tool("skill_save", saving, saved, self._assess_save, self._save),
            Tool("skill_delete", "Delete a saved skill.", named, _assess_delete, self._delete),
        ]

    def _chat(self, turn: Turn) -> Conversation:
        return self._chats.get(self._chats.current_id) if turn.is_detached else turn.conversation

    async def _list(self, arguments: JsonIn, turn: Turn) -> JsonOut:
        listed: list[JsonIn]
        listed = [_entry(self._skills.get(name)) | {"built_in": True} for name in builtin.NAMES]
        for name, skill in self._skills.owners():
            listed.append(
                _entry(skill) if isinstance(skill, Skill) else {"name": name, "broken": skill}
            )
        names = [entry["name"] for entry in listed if "broken" not in entry]
        active = [name for name in self._chat(turn).listed("skills") if name in names]
        if arguments.get("query"):
            described = [(each["name"], each.get("description", "")) for each in listed]
            best = [
                name for name, _ in ranked(arguments["query"], described + self._skills.catalogue())
            ]
            listed = [each for name in best for each in listed if each["name"] == name] + listed
        return {"active": active} | _page(listed, arguments.get("offset", 0))

    async def _activate(self, arguments: JsonIn, turn: Turn) -> JsonOut:
        skill = self._skills.get(arguments["name"])
        activated = {"activated": skill.name} | lacking(skill) | self._take_up(skill, turn)
        # Last, so that it is what a result that is too long loses. The prompt has it too.
        return OrderedDict(list(activated.items()) + [("instructions", shown_body(skill))])

    def _take_up(self, skill: Skill, turn: Turn) -> dict[str, object]:
        """Returns what the model should know of its files."""
        try:
            found = self._skills.files(skill)
            told = _files(skill, found) | runnable.told(self._skills.scripts(skill.name))
        except Failure as error:
            found, told = [], {"note": "Its other files cannot be read: " + error.message}
        self._activation.activate(skill, self._chat(turn), found)
        return told

    async def _deactivate(self, arguments: JsonIn, turn: Turn) -> JsonOut:
        if not self._activation.deactivate(arguments["name"], self._chat(turn)):
            raise Failure("not_active", "that skill is not active in this conversation.")
        return {"deactivated": arguments["name"]}

    async def _read(self, arguments: JsonIn, turn: Turn) -> JsonOut:
        skill = self._skills.get(arguments["name"])
        data = (
            self._text(skill, arguments["file"]) if "file" in arguments else skill.body
        ).encode()
        start = text.boundary(data, arguments.get("offset", 0))
        end = text.boundary(data, start + PAGE_BYTES)
        page = {"text": data[start:end].decode()}
        return page | {"next_offset": end} if end < len(data) else page

    def _text(self, skill: Skill, file: str) -> str:
        found = self._skills.files(skill)
        file = file[len(skill.folder) :] if file.startswith(skill.folder + "/") else file
        file = "/".join([part for part in file.split("/") if part not in ("", ".")])
        if file not in found:
            if inside := [each for each in found if not file or each.startswith(file + "/")]:
                return "\n".join(inside)
            raise Failure("not_found", "the skill has no such file. The file / lists them.")
        with open(f"{skill.folder}/{file}", "rb") as stored:
            size = stored.seek(0, 2)
            stored.seek(0)
            try:
                return decode(stored.read(min(size, MAX_FILE_BYTES)))
            except ValueError as error:
                raise Failure("not_text", f"{error}.")

    def _assess_save(self, arguments: JsonIn) -> Action:
        name = text.one_line(arguments["name"], 80)
        if self._skills.has_own(arguments["name"]):
            done = f"Replaced the skill {name}"
            return Action(DESTRUCTIVE, f"Replace the skill {name}", name, steers=True, receipt=done)
        return Action(
            WRITE, f"Save the skill {name}", steers=True, receipt=f"Saved the skill {name}"
        )

    async def _save(self, arguments: JsonIn, turn: Turn) -> JsonOut:
        name, document = checked_name(arguments["name"]), arguments["doc"]
        if "description" in arguments and not document.lstrip().startswith("---"):
            description = json.dumps(text.one_line(arguments["description"], 1024))
            document = f"---\nname: {name}\ndescription: {description}\n---\n{document}"
        script = arguments["code"].encode() if arguments.get("code") else None
        self._skills.save(name, document.encode(), script)
        skill = self._skills.get(name)
        return {"saved": skill.name} | self._take_up(skill, turn)

    async def _delete(self, arguments: JsonIn, turn: Turn) -> JsonOut:
        name = await self._skills.delete(arguments["name"])
        self._activation.deactivate(name, self._chat(turn))
        return {"deleted": name}


def _assess_delete(arguments: JsonIn) -> Action:
    return Action(
        DESTRUCTIVE,
        f"Delete the skill {text.one_line(arguments['name'], 80)}. This cannot be undone.",
        receipt=lambda result: "Deleted the skill " + result["deleted"],
    )


def _saying(summary: str) -> Callable[[JsonIn], Action]:
    return lambda arguments: Action(
        READ, summary.format(text.one_line(arguments.get("name", ""), 80))
    )


def _reading(summary: str) -> Callable[[JsonIn], Action]:
    def assess(arguments: JsonIn) -> Action:
        name = text.one_line(arguments["name"], 80)
        return Action(READ, summary.format(name), source=source_of(name))

    return assess


def _entry(skill: Skill) -> JsonIn:
    description = text.clip(skill.description, _LISTED_DESCRIPTION_BYTES)
    return {"name": skill.name, "description": description} | lacking(skill)


def _page(listed: list[JsonIn], offset: int) -> dict[str, object]:
    """Each once, from `offset`, for as long as they fit."""
    unique = [each for at, each in enumerate(listed) if listed.index(each) == at]
    size = 0
    for end in range(offset, len(unique)):
        size += len(json.dumps(unique[end]).encode())
        if size > _MAX_LIST_BYTES:
            return {"skills": unique[offset:end], "next_offset": end}
    return {"skills": unique[offset:]}


def _files(skill: Skill, found: list[str]) -> dict[str, object]:
    if len(found) < 2:
        return {}
    shown = sorted(found, key=lambda file: (file.count("/"), file))
    while len("".join(shown)) > _MAX_FILES_BYTES:
        shown.pop()
    described: dict[str, object] = {"folder": skill.folder, "files": sorted(shown)}
    if len(shown) < len(found):
        described["more_files"] = len(found) - len(shown)
    for ending, note in ((".lua", _LUA), (".py", _HOW_TO_RUN)):
        if any(file.endswith(ending) for file in found):
            described["note"] = note
    return described
