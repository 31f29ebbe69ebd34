"""The shapes of what a conversation stores. Import them under TYPE_CHECKING only."""

from typing import TypedDict

from system.shapes import JsonIn


class ToolCall(TypedDict, total=False):
    """A model's call of a tool. `arguments` is its JSON text, unchecked."""

    id: str
    name: str
    arguments: str
    opaque: JsonIn


class ReceiptFacts(TypedDict, total=False):
    """One thing that a turn did. agent/receipts.py has the kinds."""

    tool: str
    text: str
    kind: str
    app: str


class Message(TypedDict, total=False):
    """One record of a conversation. Its role says which other members it has."""

    role: str
    content: str
    is_cut: bool  # Only the start of it could be read.
    # user
    mark: str  # Of the facts that had been forgotten by then, which do not touch its turn.
    # user
    sent: str  # The local time, in the words that the model reads.
    # assistant
    tool_calls: list[ToolCall]
    cut_call: str  # The tool whose call reached the output limit.
    withheld: bool
    origin: str  # The service that wrote it, which alone is shown `opaque` again.
    opaque: JsonIn
    # tool
    tool_call_id: str
    name: str
    is_error: bool
    # notice
    outcome: str
    code: str  # Of the failure that ended a turn.
    # The assistant or notice record that ends a turn
    receipts: list[ReceiptFacts]
    caveat: str
    # work
    steps: int
    elapsed_ms: int
    log: list[tuple[int, str]]


class Summary(TypedDict):
    """A conversation in a list of them."""

    id: int
    title: str
    updated: int
