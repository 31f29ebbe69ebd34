"""The tool loop: call the model, run what it asks for, and repeat until it answers."""

import asyncio
from typing import TYPE_CHECKING, Protocol

from agent.context import Context
from agent.events import MESSAGE
from agent.failures import Failures
from agent.setback import LENGTH, STEPS
from agent.turn import APART, TurnFailed
from system import text

if TYPE_CHECKING:
    from agent.caller import Caller
    from agent.hooks import Hooks
    from agent.messages import ToolSpec
    from agent.providers.model import Model
    from agent.turn import Turn
    from memory.conversation import Conversation
    from memory.messages import Message, ToolCall

_CUT_CALL = (
    "too_long: the call reached the model's output limit, so nothing in that reply was run. "
    "Send less at a time: write a short first part, and add the rest with edits."
)
# Ollama drops a call to a tool that it was not offered, and leaves nothing of the reply.
_EMPTY = (
    "Your reply was empty. Answer now or, if you need a tool that is not listed, "
    "call load_tools for its group."
)
_UNFINISHED = {
    LENGTH: "The reply was cut off at the model's output limit. Say “continue” for the rest.",
    "filtered": "The model service withheld this reply. Try wording the request another way.",
}


class Toolbox(Protocol):
    def offered(self, conversation: Conversation, caller: Caller) -> list[ToolSpec]:
        """The name, description and parameters of each tool that the model sees."""

    async def call_in_turn(self, turn: Turn, name: str, arguments: str) -> tuple[bool, str]:
        """Whether the call succeeded, and its result or error."""


class Loop:
    def __init__(self, model: Model, toolbox: Toolbox, hooks: Hooks) -> None:
        self._model = model
        self._toolbox = toolbox
        self._hooks = hooks

    async def run(self, turn: Turn, max_steps: int) -> Message:
        """Returns the model's final message, for the caller to save. Earlier steps are saved."""
        conversation, hooks = turn.conversation, self._hooks
        if notes := await hooks.observe("before_turn", turn):
            conversation.append({"role": "context", "content": "\n\n".join(notes)})
        tools = self._toolbox.offered(conversation, turn.caller)
        context = Context(self._model, turn, hooks.instructions(turn), tools)
        failures, was_empty = Failures(), False
        for done in range(max_steps):
            turn.rounds_left = max_steps - done - 1
            message = await self._next_message(turn, context)
            if "cut_call" in message:
                name = text.one_line(message["cut_call"], 64)
                turn.log(name + " was cut off")
                failures.add(name, "", _CUT_CALL)
                failures.end_step()
                _send_back(turn, context, message, f"{name} failed. {_CUT_CALL}")
                continue
            if message.get("tool_calls"):
                context.hold(message | {"withheld": True} if turn.is_muted else message)
                if message["content"]:  # Someone may have read it.
                    turn.save()
                if turn.take_text():
                    turn.emit(MESSAGE, {"text": message["content"]})
                await self._run_calls(turn, context, message["tool_calls"], failures)
                if turn.handover:
                    turn.receipts.has_caveat = False
                    return {"role": "assistant", "content": turn.handover}
                context.set_tools(self._toolbox.offered(conversation, turn.caller))
                continue
            if not message["content"].strip() and turn.shown_in != APART:  # Nobody waits for one.
                if was_empty:
                    raise TurnFailed("The model sent an empty reply. Say “continue” to try again.")
                was_empty = True
                turn.retract_text()
                context.record({"role": "context", "content": _EMPTY})
                continue
            objection = await hooks.intercept("review", turn, message["content"])
            if not objection:
                return message
            if not objection.retry:
                turn.is_overruled = True
                doubt = "\n\n" + objection.text
                turn.add_text(doubt)
                return {"role": "assistant", "content": message["content"] + doubt}
            _send_back(turn, context, message, objection.text)
        raise TurnFailed(
            f"Stopped at the limit of {max_steps} steps.", "Say “continue” to go on.", STEPS
        )

    async def _next_message(self, turn: Turn, context: Context) -> Message:
        await self._hooks.intercept("before_model", turn)
        reply = await context.call_model()
        turn.prompt_tokens += reply.prompt_tokens
        turn.completion_tokens += reply.completion_tokens
        message = reply.message
        await self._hooks.observe("after_model", turn, message)
        is_last = not message.get("tool_calls") and "cut_call" not in message
        if is_last and reply.finish in _UNFINISHED:
            raise TurnFailed(_UNFINISHED[reply.finish], code=reply.finish)
        return message

    async def _run_calls(
        self, turn: Turn, context: Context, calls: list[ToolCall], failures: Failures
    ) -> None:
        """Runs them in order, as one may depend on another."""
        for call in calls:
            name = text.one_line(call["name"], 64)
            await asyncio.sleep_ms(0)  # A call and its saving take a turn of the event loop.
            turn.steps += 1
            turn.enter("Running " + name)
            is_ok, content = await self._toolbox.call_in_turn(turn, call["name"], call["arguments"])
            result: Message = {"role": "tool", "tool_call_id": call["id"], "name": call["name"]}
            context.record(result | {"content": content, "is_error": not is_ok})
            if is_ok:
                turn.log(name + " succeeded")
                failures.note_success(name)
            else:
                turn.log(name + (" was denied" if content.startswith("denied:") else " failed"))
                failures.add(name, call["arguments"], content)
        failures.end_step()


def _send_back(turn: Turn, context: Context, message: Message, why: str) -> None:
    """The user never sees the message, and the model is told why."""
    turn.retract_text()
    context.record(message | {"withheld": True})
    context.record({"role": "context", "content": why})
