"""The shapes of what a model is sent. Import them under TYPE_CHECKING only."""

from typing import TypedDict

from system.shapes import JsonIn


class ToolSpec(TypedDict):
    """A tool as a model sees it. `parameters` is a JSON Schema."""

    name: str
    description: str
    parameters: JsonIn
