"""The commands that probe the model, and give its token usage."""

from typing import TYPE_CHECKING

from agent.caller import CABLE
from firmware.features.ai_tests.probes import NAMES, SPEED
from tools_registry.commands import Command

if TYPE_CHECKING:
    from firmware.features.ai_tests.probes import Probes
    from firmware.features.ai_tests.usage import Usage
    from system.shapes import JsonOut
    from tools_registry.request import Request


def probe_commands(probes: Probes, usage: Usage) -> list[Command]:
    async def llm_test(request: Request) -> JsonOut:
        name = request.choice("probe", NAMES + ("all",), SPEED)
        results = await probes.run(NAMES if name == "all" else (name,))
        failures = [result for result in results if not result["ok"]]
        reply = dict((failures or results)[0], type="llm_test_result")
        return reply | {"results": results} if name == "all" else reply

    async def llm_usage(request: Request) -> JsonOut:
        facts = {"tokens": usage.counts, "last_task": usage.last_task}
        return {"type": "llm_usage", "sent_bytes": usage.sent_bytes} | facts

    return [
        Command("llm_test", CABLE, llm_test, is_slow=True, is_passive=True),
        Command("llm_usage", CABLE, llm_usage, is_passive=True),
    ]
