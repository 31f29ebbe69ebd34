"""SKILL.md as other agents and people write it."""

from tests.harness.model_server import say

ABOUT = 'Brews tea: it\'s "quick", 好'
HEADS = {
    "plain": f"description: {ABOUT} # a comment",
    "folded": 'description: >-\n  Brews tea: it\'s\n\n  "quick", 好\nlicense: MIT',
    "literal": 'description: |\n  Brews tea:\n  it\'s "quick", 好',
    "continued": 'Description:\n  Brews tea: it\'s\n\t"quick", 好',
    "single": "description: 'Brews tea: it''s\n  \"quick\", 好'",
    "double": 'description: "Brews tea: it\'s\\n\\"quick\\", \\u597d"',
    "pico": f'description: {ABOUT}\nmetadata: {{\n  "nanobot": {{"description": "no"}}\n}}',
    "lists": f"# top\ntags:\n- a\n- b\nmetadata:\n  description: no\ndescription: {ABOUT}",
}
GROUPS = [
    "metadata:\n  cap_groups: web settings\n  manage_mode: runtime",
    "metadata:\n  cap_groups: web, settings, unknown  # why",
    "metadata:\n  cap_groups: [web, 'settings']",
    "metadata:\n  cap_groups:\n    - web\n    - settings\n  category:\n    - skills",
    'metadata: {"cap_groups": ["web", "settings"], "category": "skills"}',
]


def test_every_way_of_writing_a_description(skills):
    for name, head in HEADS.items():
        document = f"---\nname: {name}\n{head}\n---\nBoil water.\n"
        skills.put(f"{name}/SKILL.md", document)
        skills.put(f"{name}_win/skill.md", "\ufeff\r\n" + document.replace("\n", "\r\n"))
    head = '{"name": "json",\n "description": "Brews tea: it\'s \\"quick\\", 好"}'
    skills.put("json/SKILL.md", f"---\n{head}\n---\nBoil water.")
    skills.put("bare/SKILL.md", f"\n# {ABOUT}\nBoil water.")
    loaded = skills.own()
    assert len(loaded) == 2 * len(HEADS) + 2
    assert loaded == dict.fromkeys(loaded, ABOUT)


def test_a_broken_skill_is_listed_with_the_reason(skills):
    broken = {
        "open/SKILL.md": ("---\nname: open\n", "no closing ---"),
        "mute/SKILL.md": ("---\nname: mute\ndescription:\n---\nx", "has no description"),
        "anon/SKILL.md": ("---\ndescription: x\n---\nx", "has no name"),
        "json/SKILL.md": ('---\n{"name": \n---\nx', "not valid JSON"),
        "typed/SKILL.md": ('---\n{"name": "a", "description": 1}\n---\nx', "has no description"),
        "stray/SKILL.md": ("---\nname: stray\noops\n---\nx", "key: value”: oops"),
        "quote/SKILL.md": ('---\nname: quote\ndescription: "x\n---\nx', "no closing quote"),
        "escape/SKILL.md": ('---\nname: a\ndescription: "C:\\users"\n---\nx', "escape"),
        "wide/SKILL.md": ("Tea".encode("utf-16"), "UTF-8"),
        "empty/SKILL.md": ("", "is empty"),
        "huge/SKILL.md": ("x" * 131073, "over 131072 bytes"),
        "none/README.md": ("x", "has no SKILL.md"),
        "two words/SKILL.md": ("x", "folder's name"),
        "Schedules/SKILL.md": ("x", "a built-in skill has its name"),
        "loose.md": ("x", "a skill is a folder"),
    }
    for path, (content, _) in broken.items():
        skills.put(path, content)
    listed = skills.own()
    for path, (_, reason) in broken.items():
        found = listed[path.partition("/")[0]]
        assert found.startswith("broken: ") and reason in found, found
    assert "no closing ---" in skills.error("skill_activate", name="open")


def test_every_way_of_naming_tool_groups(device, model, skills):
    model.always(say("Hello."))
    for metadata in GROUPS:
        skills.put("tea/SKILL.md", f"---\nname: tea\ndescription: x\n{metadata}\n---\nBoil.")
        device.request("chat_session", op="new")
        device.tool("skill_activate", name="TEA")
        device.ask("Hello")
        assert model.requests[-1].tool_names[-2:] == ["web_search", "settings"]


def test_a_long_skill_and_its_files_are_read_in_pages(device, skills):
    body = "Run {CUR_SKILL_DIR}/scripts/main.lua\n" + "好" * 4000
    skills.put("long/SKILL.md", body)
    skills.put("long/scripts/main.lua", "function run() end\r\n")
    activated = device.tool("skill_activate", name="long")
    assert activated["instructions"].startswith("Run /flash/skills/long/scripts/main.lua\n")
    assert activated["instructions"].endswith("[skill_read gives the rest]")
    assert "Lua" in activated["note"]
    text, page = "", {"next_offset": 0}
    while "next_offset" in page:
        page = device.tool("skill_read", name="long", offset=page["next_offset"])
        text += page["text"]
    assert text == body.replace("{CUR_SKILL_DIR}", "/flash/skills/long")
    script = device.tool("skill_read", name="long", file="scripts/main.lua")
    assert script == {"text": "function run() end\n"}
    outside = skills.error("skill_read", name="long", file="../../system/settings.json")
    assert outside.startswith("not_found:")
