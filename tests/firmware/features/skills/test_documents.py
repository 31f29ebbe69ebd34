"""What a SKILL.md says that it needs, and files that are not a SKILL.md at all."""

GH = "the program gh"
NEEDS = {
    'metadata: {"nanobot":{"emoji":"🐙","requires":{"bins":["gh"]}}}': GH,
    'metadata: \'{"clawdbot": {"requires": {"bins": ["gh"]}}}\'': GH,
    'metadata: |\n  {"clawdis": {"requires": {"bins": "gh"}}}': GH,
    'metadata: {\n  "x": {"a": "\\"}", "b": "", "requires": {"bins": ["gh"]}}\n}': GH,
    "metadata: {x: {homepage: https://a.example/b, requires: {bins: [gh]}}}": GH,
    "requires:\n  bins:\n  - gh # why\n  - jq": "the programs gh, jq",
    """metadata:
  {
    "openclaw":
      {
        "os": ["darwin", "linux"],
        "requires": { "anyBins": ["claude", "codex"], "config": ["channels.slack"], },
        "install": [{ "kind": "brew", "bins": ["gh"], "os": ["win32"] }, { "bins": ["codex"] },],
      },
  }""": f"{GH}; the program claude or codex; the OpenClaw setting channels.slack; "
    "the system darwin or linux",
    """metadata:
  openclaw:
    requires:
      env:
        - TOKEN
    primaryEnv: KEY
    envVars:
      - name: TOKEN
        required: true
      - name: PROJECT
        description: Optional: the default project
        required: false
    nix:
      systems: [aarch64-darwin]""": "the environment variables KEY, TOKEN; "
    "the system aarch64-darwin",
    "metadata:\n  cap_groups: web\n  repos: [a]\n  openclaw:\n    requires:\n      bins: []": "",
    "license: |\n  os: none\nos: null": "",
}
OTHERS = {
    '{\n  "error": "Not found"\n}': "JSON",
    '{"cut": "sho': "JSON",
    "[1, 2]": "JSON",
    "\ufeff\n<!DOCTYPE html><p>Sign in": "a web page",
    "<!-- by a proxy -->\n<HTML lang=en>": "a web page",
    '<?xml version="1.0"?><Error/>': "a web page",
}
MARKDOWN = [
    "[Tides](tides.md) has the table",
    "{baseDir}/table.md has the tides",
    "<!-- draft -->\n# Tides",
    "<header>Tides</header>",
    '---\nname: a\ndescription: b\n---\n{"reply": "like this"}',
]


def load(documents):
    from firmware.features.skills.skill import Skill

    outcomes = []
    for document in documents:
        try:
            outcomes.append(Skill("tea", "/flash/skills/tea", document.encode()).needs())
        except ValueError as error:
            outcomes.append(str(error))
    return outcomes


def test_every_way_of_declaring_needs(micropython):
    documents = [f"---\nname: a\ndescription: b\n{head}\n---\nGo." for head in NEEDS]
    documents.append('---\n{"name": "a", "description": "b", "requires": {"bins": ["gh"]}}\n---')
    assert micropython(load, documents) == [*NEEDS.values(), GH]


def test_json_and_web_pages_are_not_skills(micropython):
    reasons = [f"its SKILL.md is {kind}, not instructions" for kind in OTHERS.values()]
    assert micropython(load, [*OTHERS, *MARKDOWN]) == reasons + [""] * len(MARKDOWN)
