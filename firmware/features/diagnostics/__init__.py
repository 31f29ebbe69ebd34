"""Diagnostics: the tool hw_diag, and the serial messages behind `tabclaw doctor`."""

from typing import TYPE_CHECKING, Any, Callable

from drivers.devices import answering
from firmware.features.diagnostics import checks
from firmware.features.diagnostics import tools as hardware
from system import files

if TYPE_CHECKING:
    from firmware.parts import Parts
    from system.shapes import JsonOut
    from tools_registry.request import Request


def attach(parts: Parts) -> None:
    devices, clock, doctor = parts.board.devices, parts.clock, parts.doctor

    def describe_rtc() -> dict[str, Any]:
        with answering("clock chip"):
            chip = devices.get("rtc")
            report, kept = chip.describe(), chip.read()
        is_compared = kept and clock.is_set
        return dict(
            report,
            valid=kept is not None,
            time=kept and clock.iso(kept),
            ahead_of_system_s=kept - clock.now() if is_compared else None,
        )

    reports: dict[str, Callable[[], dict[str, Any]]] = {
        "rtc": describe_rtc,
        "power": lambda: devices.get("battery").describe(),
        "switches": lambda: devices.get("switches").describe(),
        "i2c_scan": lambda: devices.get("internal_bus").describe(),
        "storage": lambda: {
            "flash_free_bytes": files.free_bytes("/flash"),
            "card": parts.card.describe(),
        },
        "imu": lambda: parts.imu.describe(),
        "audio_volume": lambda: parts.audio.describe(),
    }

    async def read(action: str) -> dict[str, Any]:
        if action == "imu":
            await parts.imu.started()
        return reports[action]()

    group = hardware.group(sorted(reports), read, devices.get("gpio"))
    parts.registry.add_group(group)
    for tool in hardware.tab5_claw_tools(group.tools[0]):
        parts.registry.add_unlisted(group.name, tool)

    async def hw_rtc_diag(request: Request) -> JsonOut:
        reply = {"type": "hw_rtc_diag_result", "id": request.echoed_id}
        return reply | describe_rtc() | {"ok": True}

    async def hw_panel(request: Request) -> JsonOut:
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

    checks.add_all(parts)
    parts.serial.handle("hw_rtc_diag", hw_rtc_diag)
    parts.serial.handle("hw_panel", hw_panel)
    parts.serial.handle("doctor", examine, slow=True)

    def add_check(name: str, function: str) -> None:
        async def check() -> str:
            from firmware.features.diagnostics import sense_checks

            return await sense_checks.run(getattr(sense_checks, function), parts)

        parts.doctor.add(name, check)

    add_check("SD card", "card")
    add_check("Motion sensor", "imu")
    add_check("Camera", "camera")
    add_check("Speaker", "speaker")
    add_check("Microphone", "microphone")
