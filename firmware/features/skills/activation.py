"""The hook that gives a conversation its active skills, and tells it of others."""

from typing import TYPE_CHECKING, Callable

from agent.hooks import Hook
from firmware.features.skills import builtin
from firmware.features.skills.finding import ranked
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
_ALL_NAMED = "*"  # Among those offered, once the conversation has been told every name.


class Activation(Hook):
    def __init__(self, skills: Skills, load_group: Callable[[str, Conversation], None]) -> None:
        self._skills = skills
        self._load_group = load_group

    def activate(self, skill: Skill, conversation: Conversation, files: list[str]) -> None:
        active = conversation.listed("skills")
        if skill.name not in active:
            conversation.update(skills=(active + [skill.name])[-MAX_ACTIVE:])
        groups = [name for group in skill.groups for name in _GROUP_ALIASES.get(group, (group,))]
        if any(file.endswith(".py") for file in files):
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
        """Names every skill as a conversation starts, and describes those that fit a request."""
        for name in turn.conversation.listed("skills"):
            if source := source_of(name):
                turn.outside.note(source, is_fresh=False)
        conversation = turn.conversation
        offered = conversation.listed("skills_offered")
        known = offered + conversation.listed("skills")
        chosen, others = self._of_the_owners(turn.request, known)
        # The built-in ones set jobs up, which no job may do.
        for name in builtin.suggested_by(turn.request) if turn.caller.grants is None else ():
            if name not in known:
                chosen.append((name, self._skills.get(name).description))
        if not (chosen or others):
            return None
        mark = [_ALL_NAMED] if others else []
        conversation.update(skills_offered=offered + [name for name, _ in chosen] + mark)
        lines = [f"- {name}: {text.clip(about, _MAX_OFFER_BYTES)}" for name, about in chosen]
        if others:
            more = " more" if chosen else ""
            lines.append(f"{len(others)}{more}, which skill_list describes: {', '.join(others)}")
        return "\n".join([_OFFER] + lines)

    def _of_the_owners(
        self, request: str, known: list[str]
    ) -> tuple[list[tuple[str, str]], list[str]]:
        """Those to describe, and the names of those that would otherwise go untold."""
        new = [skill for skill in self._skills.catalogue() if skill[0] not in known]
        chosen = ranked(request, new)[:MAX_OFFERED] if new else []
        others = [] if _ALL_NAMED in known else [skill for skill in new if skill not in chosen]
        if len(chosen) + len(others) <= MAX_OFFERED:
            return chosen + others, []
        return chosen, [name for name, _ in others]


def source_of(name: str) -> str:
    """A skill is outside text, unless it came with the firmware."""
    return "" if name in builtin.NAMES else "the skill " + name


def shown_body(skill: Skill) -> str:
    return text.clip(skill.body, MAX_BODY_BYTES, "\n[skill_read gives the rest]")
