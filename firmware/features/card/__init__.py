"""The agent's folder on the SD card, the logs in it, and the card's page in Settings."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from firmware.parts import Parts
    from system.shares import Shareable
    from tools_registry.tool import Group

_REFERENCE = """claw.log keeps rows of named values on the SD card. The owner downloads them as CSV.
append(name, {"kw": 3.2, "mode": "eco"}) -> time  permission tool:sd_agent_append
 The firmware adds the time. Later rows may add columns. Once it returns, the row is safe.
series(name, column, start=-86400, end=0, points=200, pick="mean"|"min"|"max") -> {"values", \
"times", "count", "min", "max", "mean"}  permission tool:sd_agent_log
 start, end: Unix seconds, or 0 and below for seconds from now. "values" suits ui.chart; with no \
rows it is [] and min, max and mean are None.
last(name, count=1) -> [{"time", "unix", column: value}]  oldest first; permission tool:sd_agent_log
A missing or full card raises OSError.
"""
_NEEDS = {
    "append": "tool:sd_agent_append",
    "series": "tool:sd_agent_log",
    "last": "tool:sd_agent_log",
}


def attach(parts: Parts) -> None:
    from apps.runtime.service import Service
    from ui import frames, icons

    def group() -> Group:
        from firmware.features.card import tools

        return tools.group(parts.card, parts.shares, parts.clock, parts.dispatcher)

    def shareable() -> list[Shareable]:
        from firmware.features.card import tools

        return tools.shareable(parts.card)

    def make_service(run: Run) -> object:
        from firmware.features.card.service import ClawLog

        return ClawLog(run, parts.card, parts.clock, parts.approvals)

    service = Service("log", make_service, reference=_REFERENCE, needs=_NEEDS)
    parts.apps.add_service(service)
    parts.registry.add_group_when_needed("card", group)
    parts.shares.listers.append(shareable)
    parts.shell.add_row(
        frames.DEVICE, icons.CARD, "SD card", __name__ + ".pages.sd_card", has_summary=False
    )
