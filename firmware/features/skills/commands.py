"""The commands that list, show, install and delete skills."""

from typing import TYPE_CHECKING, Callable

from agent.caller import CABLE, OWNER
from firmware.features.skills import builtin
from system import card_paths, files, text
from system.card import AGENT
from system.errors import Failure
from tools_registry.commands import Command

if TYPE_CHECKING:
    from firmware.features.skills.installer import Installer
    from firmware.features.skills.library import Skills
    from firmware.features.skills.skill import Skill
    from system.shapes import JsonOut
    from tools_registry.request import Request

_UPLOADS = "/flash/tmp"


def skill_commands(skills: Skills, installer: Callable[[], Installer]) -> list[Command]:
    def named(request: Request) -> str:
        name = request.text("name")
        if not (skills.has_own(name) or name.lower() in builtin.NAMES):
            raise Failure("not_found", "There is no such skill.")
        return name

    async def listed(request: Request) -> JsonOut:
        own = [
            _describe(name, skill, False) | _scripts(skills, name)
            for name, skill in skills.owners()
        ]
        return {"skills": own + [_describe(name, skills.get(name), True) for name in builtin.NAMES]}

    async def read(request: Request) -> JsonOut:
        return {"text": skills.get(named(request)).body}

    async def delete(request: Request) -> JsonOut:
        return {"deleted": await skills.delete(named(request))}

    async def install(request: Request) -> JsonOut:
        from firmware.features.skills.installer import Terms

        path, force = request.text("path"), request.flag("force", False)
        terms = Terms(request.text("name", ""), force, None if force else "")

        async def take(path: str) -> JsonOut:
            if not files.exists(path) or files.is_folder(path):
                raise Failure("not_found", f"There is no file {path}.")
            with open(path, "rb") as file:
                return await installer().install_file(file, terms)

        if not path.startswith(AGENT):
            return await take(card_paths.resolve(_UPLOADS, path))
        with skills.card:
            return await take(card_paths.resolve(AGENT, path))

    return [
        Command("skill_install", CABLE, install, is_slow=True),
        Command("skills", OWNER, listed, is_passive=True),
        Command("skill_read", OWNER, read, is_passive=True),
        Command("skill_delete", OWNER, delete),
    ]


def _scripts(skills: Skills, name: str) -> dict[str, object]:
    return {"cannot_run": len([reason for reason in skills.scripts(name).values() if reason])}


def _describe(name: str, skill: Skill | str, is_built_in: bool) -> dict[str, object]:
    about = f"It does not load, as {skill}." if isinstance(skill, str) else skill.description
    facts = {"name": name, "built_in": is_built_in, "broken": isinstance(skill, str)}
    needs = "" if isinstance(skill, str) else skill.needs()
    facts["on_sd_card"] = not isinstance(skill, str) and skill.is_on_card
    return facts | {"description": text.clip(about, 240), "device_lacks": needs}
