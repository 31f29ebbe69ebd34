"""The commands behind `tabclaw doctor`."""

from typing import TYPE_CHECKING, Callable

from agent.caller import CABLE
from firmware.features.diagnostics.tools import describe_rtc
from tools_registry.commands import Command

if TYPE_CHECKING:
    from drivers.devices import Devices
    from firmware.doctor import Doctor
    from firmware.features.diagnostics.bench import Bench
    from system.clock import Clock
    from system.shapes import JsonOut
    from tools_registry.request import Request


def diagnostic_commands(
    devices: Devices, clock: Clock, doctor: Doctor, load_bench: Callable[[], Bench]
) -> list[Command]:
    bench: Bench | None = None

    async def rtc(request: Request) -> JsonOut:
        report = describe_rtc(devices, clock)
        return dict(report, type="hw_rtc_diag_result", id=request.echoed_id, ok=True)

    async def panel(request: Request) -> JsonOut:
        screen = devices.get("screen")
        if request.has("choose"):
            choice = request.choice("choose", ("auto",) + screen.panels)
            screen.choose(None if choice == "auto" else choice)
        return {"type": "hw_panel", "panel": screen.panel, "source": screen.source}

    async def examine(request: Request) -> JsonOut:
        if not request.has("check"):
            return {"type": "doctor", "checks": doctor.names}
        name = request.choice("check", tuple(doctor.names))
        verdict, detail = await doctor.examine(name)
        return {"type": "doctor", "check": name, "verdict": verdict, "detail": detail}

    async def measure(request: Request) -> JsonOut:
        nonlocal bench
        bench = bench or load_bench()
        return await bench.run(request)

    return [
        Command("bench", CABLE, measure, is_slow=True),
        Command("hw_rtc_diag", CABLE, rtc, is_passive=True),
        Command("hw_panel", CABLE, panel),
        Command("doctor", CABLE, examine, is_slow=True, is_passive=True),
    ]
