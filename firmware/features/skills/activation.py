"""The hook that gives a conversation its active skills, and tells it of others."""

from typing import TYPE_CHECKING, Callable

from agent.hooks import Hook
from firmware.features.skills import builtin, library
from memory.search.search import query_terms
from memory.search.terms import terms
from system import text
from system.errors import Failure

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.skills.library import Skills
    from firmware.features.skills.skill import Skill
    from memory.conversation import Conversation

MAX_ACTIVE = 8  # Another pushes out the oldest.
MAX_BODY_BYTES = 8192
MAX_OFFERED = 5  # In one turn.
_MAX_OFFER_BYTES = 120
_SCRIPTS_GROUP = "scripts"
_GROUP_ALIASES = {"board": ("hardware", "buses"), "cap_http_request": ("web",)}  # Ameba-Claw's.
_OFFER = "Saved skills. If one fits the request, load the group skills and activate it:"


class Activation(Hook):
    def __init__(self, skills: Skills, load_group: Callable[[str, Conversation], None]) -> None:
        self._skills = skills
        self._load_group = load_group

    def activate(self, skill: Skill, conversation: Conversation) -> None:
        active = conversation.listed("skills")
        if skill.name not in active:
            conversation.update(skills=(active + [skill.name])[-MAX_ACTIVE:])
        groups = [name for group in skill.groups for name in _GROUP_ALIASES.get(group, (group,))]
        if skill.folder and any(file.endswith(".py") for file in library.contents(skill.folder)):
            groups.append(_SCRIPTS_GROUP)
        for group in groups:
            self._load_group(group, conversation)

    def deactivate(self, name: str, conversation: Conversation) -> bool:
        active = conversation.listed("skills")
        others = [other for other in active if other.lower() != name.lower()]
        if others != active:
            conversation.update(skills=others)
        return others != active

    def instructions(self, conversation: Conversation) -> str:
        sections = []
        for name in conversation.listed("skills"):
            try:
                sections.append(f"Active skill {name}:\n" + shown_body(self._skills.get(name)))
            except Failure:  # Deleted or broken since. skill_list says which.
                pass
        return "\n\n".join(sections)

    async def before_turn(self, turn: Turn) -> str | None:
        """Names a few skills as a conversation starts, then those that a request suggests."""
        for name in turn.conversation.listed("skills"):
            if source := source_of(name):
                turn.outside.note(source, is_fresh=False)
        conversation = turn.conversation
        offered = conversation.listed("skills_offered")
        known = offered + conversation.listed("skills")
        chosen = self._of_the_owners(turn.request, known)
        # The built-in ones set jobs up, which no job may do.
        for name in builtin.suggested_by(turn.request) if turn.caller.grants is None else ():
            if name not in known:
                chosen.append((name, self._skills.get(name).description))
        if not chosen:
            return None
        conversation.update(skills_offered=offered + [name for name, _ in chosen])
        lines = [f"- {name}: {text.clip(about, _MAX_OFFER_BYTES)}" for name, about in chosen]
        return "\n".join([_OFFER] + lines)

    def _of_the_owners(self, request: str, known: list[str]) -> list[tuple[str, str]]:
        if not self._skills.catalogue():
            return []
        asked = set(query_terms(request))
        ranked = sorted(
            (-len(asked.intersection(terms(name + " " + description))), name, description)
            for name, description in self._skills.catalogue()
            if name not in known
        )
        return [skill[1:] for skill in ranked[:MAX_OFFERED] if skill[0] or not known]


def source_of(name: str) -> str:
    """A skill is outside text, unless it came with the firmware."""
    return "" if name in builtin.NAMES else "the skill " + name


def shown_body(skill: Skill) -> str:
    return text.clip(skill.body, MAX_BODY_BYTES, "\n[skill_read gives the rest]")
