"""Schemas and answers that the SDK would never send."""

import json

from tabclaw.paths import TREE
from tests.harness.model_rules import NAME, check_schema

SAMPLE = TREE / "tests/formats" / "mcp-servers-1.json"
BRANCHING = {"type": "object", "properties": {name: {"$ref": "#"} for name in "abcdefgh"}}
ODD = {
    "anything": True,
    "mixed": {"enum": [1, "one", None]},
    "fixed": {"const": "x", "title": "Fixed"},
    "either": {"type": ["string", "null"], "format": "date", "default": "today"},
    "list": {"type": "array"},
    "loop": {"$ref": "#/properties/loop"},
    "far": {"$ref": "https://example.com/schema"},
    "both": {"allOf": [{"properties": {"a": {"type": "string"}}}, {"required": ["a", "b"]}]},
    "wrong": {"type": 7, "anyOf": "x", "properties": [], "required": [[]], "enum": [{}]},
}


def clean(schemas):
    from firmware.features.mcp_client import cleaning
    from system import jsontext

    return [jsontext.loads(jsontext.dumps(cleaning.parameters(each))) for each in schemas]


def for_gemini(schemas):
    from agent.providers import profiles, wire

    return [
        wire.schema(each, profiles.profile_named("gemini").refused_keywords) for each in schemas
    ]


def test_any_schema_becomes_one_that_every_service_takes(micropython):
    schemas = [None, [], {"type": "string"}, BRANCHING, {"properties": ODD, "required": ["gone"]}]
    cleaned = micropython(clean, schemas)
    for schema in cleaned:
        check_schema(schema, "moonshot")
    for schema in micropython(for_gemini, cleaned):
        check_schema(json.loads(schema), "gemini")
    assert len(str(cleaned[3])) < 20_000
    odd = cleaned[4]["properties"]
    assert odd["fixed"] == {"type": "string", "enum": ["x"]}
    assert odd["either"] == {"type": "string", "description": '(date) Default: "today"'}
    assert odd["both"]["required"] == ["a"]


async def list_tools(pages):
    from firmware.features.mcp_client import remote
    from tools_registry.tool import ToolError

    class Paged:
        capabilities = ("tools",)

        async def greet(self):
            pass

        async def request(self, method, params):
            return pages[int(params.get("cursor", 0))]

    try:
        return [tool.name for tool in await remote.fetch(Paged(), "s", "mcp_s")]
    except ToolError as error:
        return str(error)


def test_names_are_made_legal_and_distinct_across_pages(micropython):
    first = {"tools": [{"name": "a.b"}, {"name": "x" * 99}, 7], "nextCursor": "1"}
    second = {"tools": [{"name": "a/b"}, {"name": "x" * 98}, {"name": "开灯"}]}
    names = micropython(list_tools, [first, second])
    assert len(set(names)) == 5 and all(NAME.fullmatch(name) for name in names)


def test_a_list_without_end_is_refused(micropython):
    assert "20 pages" in micropython(list_tools, [{"tools": [], "nextCursor": "0"}])
    assert "100 tools" in micropython(list_tools, [{"tools": [{"name": "a"}] * 101}])


def test_a_released_file_of_servers_opens(micropython):
    def load(sample):
        from firmware.features.mcp_client.servers import Servers
        from system import files
        from tools_registry.registry import Registry

        files.make_folders("/flash/system")
        files.write_atomic("/flash/system/mcp.json", sample.encode())
        return Servers(None, None, Registry(None, None, None), None, None).all()

    assert micropython(load, SAMPLE.read_text()) == [
        {
            "name": "home",
            "origin": "https://home.example",
            "summary": "Lights",
            "has_token": True,
            "signed_in": False,
        }
    ]
