"""The subset of JSON Schema that every model service accepts: how to write it and check by it."""

from typing import TYPE_CHECKING, Any

from system import text

if TYPE_CHECKING:
    from system.shapes import JsonIn

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}


def record(required: str = "", **properties: JsonIn) -> JsonIn:
    """An object. `required` holds names with spaces between."""
    schema = {"type": "object", "properties": properties}
    return schema | {"required": required.split()} if required else schema


def narrowed(whole: JsonIn, kept: str, **changed: JsonIn) -> JsonIn:
    """An object with only the properties that are named in `kept`, and those that are `changed`."""
    return whole | {
        "properties": {name: whole["properties"][name] for name in kept.split()} | changed
    }


def string(description: str = "") -> JsonIn:
    return _described({"type": "string"}, description)


def choice(*values: str) -> JsonIn:
    return {"type": "string", "enum": list(values)}


def integer(minimum: int, maximum: int, description: str = "") -> JsonIn:
    return _described({"type": "integer", "minimum": minimum, "maximum": maximum}, description)


def _described(schema: JsonIn, description: str) -> JsonIn:
    return schema | {"description": description} if description else schema


def problem(schema: JsonIn, value: Any, where: str = "the arguments") -> str | None:
    """The first way in which the value breaks the schema, in words."""
    if "anyOf" in schema:
        problems = [problem(option, value, where) for option in schema["anyOf"]]
        return problems[0] if all(problems) else None
    kind = schema["type"]
    if type(value) not in _TYPES[kind]:
        return f"{where} must be of type {kind}"
    if "enum" in schema and value not in schema["enum"]:
        return f"{where} must be one of: " + ", ".join(str(item) for item in schema["enum"])
    if "minimum" in schema and value < schema["minimum"]:
        return f"{where} must be at least {schema['minimum']}"
    if "maximum" in schema and value > schema["maximum"]:
        return f"{where} must be at most {schema['maximum']}"
    if "items" in schema:
        for index, item in enumerate(value):
            if found := problem(schema["items"], item, f"{where}[{index}]"):
                return found
    return _member_problem(schema, value) if "properties" in schema else None


def _member_problem(schema: JsonIn, value: JsonIn) -> str | None:
    properties = schema["properties"]
    for name in schema.get("required", ()):
        if name not in value:
            return f"{name} is required"
    for name in sorted(value, key=str):
        if name not in properties:
            known = ", ".join(sorted(properties)) or "none"
            return f"{text.one_line(str(name), 40)} is not an argument (there are: {known})"
        if found := problem(properties[name], value[name], name):
            return found
    return None
