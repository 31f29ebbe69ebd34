"""notify: an alert that reaches the owner wherever they are."""

from typing import TYPE_CHECKING, Callable

from agent.receipts import quoted
from system import text
from tools_registry import schema
from tools_registry.tool import WRITE, Action, Group, Tool, ToolError

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.notify.notifier import Notifier
    from system.shapes import JsonIn, JsonOut

MAX_TEXT_BYTES = 2000


def group(notifier: Callable[[], Notifier]) -> Group:
    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        notifier().send(arguments["text"].strip(), turn)
        return {"sent": True}

    tool = Tool(
        "notify",
        "Alert the user now, on the screen and in the chat that asked. A job can call it.",
        schema.record("text", text=schema.string()),
        _assess,
        run,
    )
    return Group("notify", "alert the user", [tool], services=("notify",))


def _assess(arguments: JsonIn) -> Action:
    words = arguments["text"].strip()
    if not 0 < len(words.encode()) <= MAX_TEXT_BYTES:
        raise ToolError(f"bad_arguments: text holds 1 to {MAX_TEXT_BYTES} bytes. Call it again.")
    # It goes only where a reply would, so outside text gains nothing by choosing its words.
    summary = "Notify: " + text.one_line(words, 160)
    return Action(WRITE, summary, text="", receipt="Sent the alert " + quoted(words))
