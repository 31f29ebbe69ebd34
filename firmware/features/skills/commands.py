"""The commands that list, show and delete skills."""

from typing import TYPE_CHECKING

from agent.caller import OWNER
from firmware.features.skills import builtin
from system import text
from system.errors import Failure
from tools_registry.commands import Command

if TYPE_CHECKING:
    from firmware.features.skills.library import Skills
    from firmware.features.skills.skill import Skill
    from system.shapes import JsonOut
    from tools_registry.request import Request


def skill_commands(skills: Skills) -> list[Command]:
    def named(request: Request) -> str:
        name = request.text("name")
        if not (skills.has_own(name) or name.lower() in builtin.NAMES):
            raise Failure("not_found", "There is no such skill.")
        return name

    async def listed(request: Request) -> JsonOut:
        own = [_describe(name, skill, False) for name, skill in skills.owners()]
        return {"skills": own + [_describe(name, skills.get(name), True) for name in builtin.NAMES]}

    async def read(request: Request) -> JsonOut:
        return {"text": skills.get(named(request)).body}

    async def delete(request: Request) -> JsonOut:
        return {"deleted": skills.delete(named(request))}

    return [
        Command("skills", OWNER, listed, is_passive=True),
        Command("skill_read", OWNER, read, is_passive=True),
        Command("skill_delete", OWNER, delete),
    ]


def _describe(name: str, skill: Skill | str, is_built_in: bool) -> JsonOut:
    about = f"It does not load, as {skill}." if isinstance(skill, str) else skill.description
    facts = {"name": name, "built_in": is_built_in, "broken": isinstance(skill, str)}
    needs = "" if isinstance(skill, str) else skill.needs()
    return facts | {"description": text.clip(about, 240), "device_lacks": needs}
