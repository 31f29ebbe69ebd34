"""Writes the manual's generated pages from the running firmware. `make docs` runs this."""

import ast
import tempfile
from pathlib import Path

from tabclaw.paths import TREE
from tabclaw.sim.build import build
from tests.harness.inside import run_inside

DOCS = TREE / "docs"
NOTICE = "<!-- Generated from the code by `make docs`. Do not edit. -->\n\n"
TOOLS_OPENING = """# Tools

Each tool, in the words that the model reads. The model is always offered the first few, and loads
a group when it needs one. [The agent](agent.md) says which calls wait for approval, and
[`tool_call`](serial.md) makes any of them from a computer. Arguments in **bold** are required.
"""
CLAW_OPENING = """# claw reference

Every call that an app can make, from the stubs in `typings/claw/`, and then the text from which
the model learns them. [The claw API](claw.md) explains them, with their limits.
"""


async def describe(parts):
    registry = parts.registry
    groups = [[each.name, each.summary, [t.spec for t in each.tools]] for each in registry.groups()]
    return {
        "groups": groups,
        "specs": registry.specs(),
        "names": registry.names(),
        "topics": [[topic, parts.apps.reference(topic)] for topic in parts.apps.topics()],
    }


def pages(built, scratch):
    """The text of each, by its file's name."""
    firmware = run_inside(built, scratch, describe)
    return {
        "reference/tools.md": NOTICE + "\n".join(_tools_page(firmware)),
        "reference/claw-reference.md": NOTICE + "\n".join(_claw_page(firmware)),
    }


def _tools_page(firmware):
    groups = firmware["groups"]
    grouped = [spec for _, _, specs in groups for spec in specs]
    yield TOOLS_OPENING
    yield _table(
        ("Group", "For", "Tools"),
        [
            (f"[{name}](#group-{name})", summary, _names(spec["name"] for spec in specs))
            for name, summary, specs in groups
        ],
    )
    yield "## Always offered\n"
    yield "### `load_tools`\n\nLoads the tools of one **`group`** into the conversation.\n"
    yield from (_tool(spec) for spec in firmware["specs"] if spec not in grouped)
    for name, _, specs in groups:
        yield f"## Group {name}\n"
        yield from map(_tool, specs)
    listed = {"load_tools", *(spec["name"] for spec in firmware["specs"])}
    yield "## Other agents' names\n\nThese can be called, and are never offered to a model:\n"
    yield _names(name for name in firmware["names"] if name not in listed) + ".\n"


def _tool(spec):
    text = f"### `{spec['name']}`\n\n{spec['description']}\n"
    rows = list(_arguments(spec["parameters"]))
    return text + "\n" + _table(("Argument", "Takes", "Notes"), rows) if rows else text


def _arguments(schema, prefix=""):
    required, properties = schema.get("required", []), schema.get("properties", {})
    for name in required + sorted(set(properties) - set(required)):
        each, shown = properties[name], f"`{prefix}{name}`"
        yield f"**{shown}**" if name in required else shown, _takes(each), each.get("description")
        yield from _arguments(each, f"{prefix}{name}.")
        yield from _arguments(each.get("items", {}), f"{prefix}{name}[].")


def _takes(schema):
    if "anyOf" in schema:
        return " or ".join(map(_takes, schema["anyOf"]))
    if "enum" in schema:
        return _names(schema["enum"])
    if "items" in schema:
        return "array of " + _takes(schema["items"])
    if "minimum" in schema and "maximum" in schema:
        return f"{schema['type']}, {schema['minimum']:,} to {schema['maximum']:,}"
    return schema["type"]


def _claw_page(firmware):
    yield CLAW_OPENING
    for stub in sorted((TREE / "typings/claw").glob("*.pyi")):
        nodes = [
            node
            for node in ast.parse(stub.read_text()).body
            if not isinstance(node, (ast.Import, ast.ImportFrom, ast.Expr))
        ]
        lines = "\n".join(ast.unparse(node).replace(":\n    ...", "") for node in nodes)
        module = "claw" if stub.stem == "__init__" else f"claw.{stub.stem}"
        yield f"## `{module}`\n\n```pyi\n{lines}\n```\n"
    yield "## What the model reads\n\nThe tool `app_design` gives it one topic at a time.\n"
    for topic, text in firmware["topics"]:
        yield f"### Topic {topic}\n\n```\n{text.strip()}\n```\n"


def _names(names):
    return ", ".join(f"`{name}`" for name in names)


def _table(heads, rows):
    def line(cells):
        return "| " + " | ".join((cell or "").replace("|", "\\|") for cell in cells) + " |\n"

    return line(heads) + "|---" * len(heads) + "|\n" + "".join(map(line, rows))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, text in pages(build(), Path(folder)).items():
            (DOCS / name).write_text(text)
