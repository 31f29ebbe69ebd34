"""Subagents, and the way back for a result that comes after its turn."""

from typing import TYPE_CHECKING, Any

from agent.loop import Loop
from firmware.features.subagents import tools as agents
from firmware.features.subagents.subagents import Subagents
from system.events import ERROR

if TYPE_CHECKING:
    from firmware.features.subagents.subagents import Subagent
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    async def report(child: Subagent) -> None:
        session_id = child.parent.session_id
        title = "Background task " + ("finished" if child.status == "done" else "failed")
        message = f"{title}: {child.label}\n\n{child.result}"
        if problem := await parts.delivery.post(session_id, "a subagent", message):
            parts.events.emit(ERROR, {"text": f"{title}, but its result was not saved. {problem}"})
        else:
            parts.delivery.announce(session_id, title, child.result)
        if address := parts.dispatcher.address_of(session_id):
            await parts.dispatcher.send(address, message)

    def on_event(event: dict[str, Any]) -> None:
        if event["kind"] == "sessions_changed":
            for child in subagents.running():
                if not parts.conversations.exists(child.parent.session_id):
                    child.run.cancel()

    loop = Loop(parts.model, parts.registry, parts.hooks)
    subagents = parts.subagents = Subagents(loop, parts.events, report)
    parts.registry.add_group(agents.group(subagents))
    parts.activity.add_background(
        lambda: [each.run for each in subagents.running()], "subagent_finished"
    )
    parts.events.subscribe(on_event)
