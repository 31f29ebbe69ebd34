"""A call's arguments, from the text that a model wrote to the values that a tool takes."""

from typing import TYPE_CHECKING

from agent.providers.arguments import MAX_VALUES
from system import jsontext
from system.text import lower
from tools_registry import schema
from tools_registry.tool import Tool, ToolError

if TYPE_CHECKING:
    from system.shapes import JsonIn

_GRANT_NOTHING = ("confirm", "consent")  # Other agents take these. Here only a person says yes.
_MAX_WHOLE_FLOAT = 1 << 24  # Past it, single precision has lost digits.


def from_model(tool: Tool, written: str) -> JsonIn:
    """Takes a slip that has only one meaning as it was meant, which saves a round."""
    try:
        given = jsontext.loads(written.strip() or "{}", MAX_VALUES)
    except ValueError as error:
        raise ToolError(f"bad_arguments: {error}. Send the arguments as one JSON object.")
    return checked(tool, {} if given in (None, "") else _as_meant(tool.parameters, given))


def checked(tool: Tool, arguments: object) -> JsonIn:
    if not isinstance(arguments, dict):
        raise ToolError("bad_arguments: send the arguments as one JSON object.")
    declared = tool.parameters.get("properties", ())
    # Models often send null for an argument that they mean to leave out.
    given = {
        name: value
        for name, value in arguments.items()
        if value is not None and (name not in _GRANT_NOTHING or name in declared)
    }
    if problem := schema.problem(tool.parameters, given):
        raise ToolError(f"bad_arguments: {problem}. Call {tool.name} again with that put right.")
    return given


def _as_meant(wanted: JsonIn, value: object) -> object:
    """What fits the schema already, or cannot be made to, is left as it is."""
    kind = wanted.get("type", "string")
    if isinstance(value, str):
        if kind != "string":
            value = _unquoted(value)
        elif "enum" in wanted and value not in wanted["enum"]:
            spelt = [each for each in wanted["enum"] if lower(each) == lower(value.strip())]
            return spelt[0] if len(spelt) == 1 else value or None
    if kind == "integer" and isinstance(value, float):
        return int(value) if abs(value) <= _MAX_WHOLE_FLOAT and value == int(value) else value
    if isinstance(value, list) and "items" in wanted:
        return [_as_meant(wanted["items"], item) for item in value]
    if isinstance(value, dict) and "properties" in wanted:
        members = wanted["properties"]
        return {name: _as_meant(members.get(name, {}), each) for name, each in value.items()}
    return value


def _unquoted(text: str) -> object:
    """A number, a flag, a list or an object that came as a string. An empty one was not given."""
    text = text.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    is_number = not text.strip("-.0123456789")  # MicroPython's parser would pass over a comma.
    try:
        return jsontext.loads(text or "null", MAX_VALUES) if is_number or text[0] in "[{" else text
    except ValueError:
        return text


def free_text(wanted: JsonIn, value: object) -> list[str]:
    """The strings in a value that its schema does not list as choices."""
    if isinstance(value, dict):
        members = wanted.get("properties")
        if members is None:  # Its names are free too.
            return [jsontext.dumps(value)] if value else []
        return [text for name in sorted(value) for text in free_text(members[name], value[name])]
    if isinstance(value, list):
        return [text for item in value for text in free_text(wanted.get("items", {}), item)]
    return [value] if isinstance(value, str) and value and "enum" not in wanted else []
