"""Skills: how-to guides that the agent takes up, saves and installs."""

from typing import TYPE_CHECKING

from firmware.features.skills import declared as declared

if TYPE_CHECKING:
    from firmware.features.skills.installer import Installer
    from firmware.features.skills.library import Skills
    from firmware.parts import Parts
    from tools_registry.commands import Command


def attach(parts: Parts) -> Skills:
    from firmware.features.skills.activation import Activation
    from firmware.features.skills.library import Skills
    from system import files
    from tools_registry.tool import Group

    made = None

    def installer() -> Installer:
        from firmware.features.skills.installer import Installer

        nonlocal made
        made = made or Installer(skills, parts.apps)
        return made

    def group() -> Group:
        from firmware.features.skills import market_tools
        from firmware.features.skills.tools import SkillTools

        tools = SkillTools(skills, activation, parts.conversations).tools()
        tools += market_tools.tools(parts.http, installer, parts.settings)
        return Group("skills", "use, save or install how-to guides", tools)

    def load_commands() -> list[Command]:
        from firmware.features.skills.commands import skill_commands

        return skill_commands(skills, installer)

    skills = Skills(parts.card)
    activation = Activation(skills, parts.registry.load)
    files.watch(skills.notice)
    parts.hooks.add(activation)
    parts.registry.add_group_when_needed("skills", group)
    parts.commands.add_later(load_commands)
    parts.lan.add_tab("skills", __name__ + ".web")
    return skills
