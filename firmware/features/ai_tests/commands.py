"""The model's probes and its token usage, as the AI Tests app shows them."""

from typing import TYPE_CHECKING

from firmware.features.ai_tests.probes import NAMES, SPEED

if TYPE_CHECKING:
    from channels.serial.line import SerialLine
    from firmware.features.ai_tests.probes import Probes
    from firmware.features.ai_tests.usage import Usage
    from system.shapes import JsonOut
    from tools_registry.request import Request


def attach(line: SerialLine, probes: Probes, usage: Usage) -> None:
    async def llm_test(request: Request) -> JsonOut:
        name = request.choice("probe", NAMES + ("all",), SPEED)
        results = await probes.run(NAMES if name == "all" else (name,))
        failures = [result for result in results if not result["ok"]]
        reply = (failures or results)[0] | {"type": "llm_test_result"}
        return reply | {"results": results} if name == "all" else reply

    async def llm_usage(request: Request) -> JsonOut:
        return {"type": "llm_usage", "tokens": usage.counts, "last_task": usage.last_task}

    line.handle("llm_test", llm_test, slow=True)
    line.handle("llm_usage", llm_usage)
