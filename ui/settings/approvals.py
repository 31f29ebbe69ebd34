"""How much the agent may do unasked, its permissions, and what was decided."""

from typing import TYPE_CHECKING

from system import keys
from ui import icons, theme, widgets
from ui.settings import tool_groups
from ui.settings.store import option

if TYPE_CHECKING:
    from tools_registry.audit import Audit
    from ui.page import Page
    from ui.parts import ScreenParts

MAX_SHOWN_DECISIONS = 30
_AUTONOMY = (
    ("read_only", "Read-only", "It may look things up, and changes nothing."),
    ("supervised", "Supervised", "It asks before each risky action."),
    ("full", "Full", "It never asks, but logs each risky action."),
)
_DECISIONS = {"deny": "Denied", "chat": "Allowed for the chat", "always": "Allowed always"}
_DECIDERS = {
    "person": "by you",
    "grant": "by an earlier answer",
    "autonomy": "by the autonomy level",
    "timeout": "as nobody answered",
    "cancel": "as the task was stopped",
    "unattended": "as nobody was there",
    "steered": "as it followed outside text, and nobody was there",
    "unshown": "as it was too long to show you",
    "removed": "as its asker was removed",
    "usb": "over USB",
    "device": "with the indicator lit",
}


def summary(parts: ScreenParts) -> str:
    return next(title for name, title, _ in _AUTONOMY if name == parts.settings[keys.AUTONOMY])


def build(page: "Page", parts: ScreenParts) -> None:
    body = page.layout("Autonomy")
    widgets.caption(body, "How much the agent may do without asking you.")
    for level in _AUTONOMY:
        option(page, body, parts.settings, keys.AUTONOMY, *level)
    widgets.caption(body, "What it may use")
    tool_groups.add_row(page, parts, body)
    widgets.caption(body, "Your answers")
    widgets.list_row(body, "Permissions", page.opener(page.shell.build, "ui.settings.permissions"))
    widgets.list_row(body, "Audit log", page.opener(_audit, parts.audit))


def _audit(page: Page, audit: Audit) -> None:
    body = page.layout("Audit log")
    entries = audit.latest(MAX_SHOWN_DECISIONS)
    if not entries:
        text = "Each risky action is recorded here, with who allowed or denied it."
        widgets.empty_state(body, icons.SHIELD, "No decisions yet", text)
    for entry in entries:
        card = widgets.card(body, radius=theme.RADIUS_CONTROL, pad_gap=theme.TEXT_GAP)
        decision = _DECISIONS.get(entry["decision"], "Allowed")
        decider = _DECIDERS.get(entry["by"], "for " + entry["by"])
        color = theme.DANGER if entry["decision"] == "deny" else theme.SUCCESS
        widgets.paragraph(card, f"{decision} {decider}", "small", color)
        widgets.paragraph(card, entry["summary"])
        when = (entry["time"] or "")[:16].replace("T", " ")
        more = f"  after {entry['repeats']} unlisted repeats" if "repeats" in entry else ""
        widgets.paragraph(card, f"{when}  {entry['tool']}{more}".strip(), "small", theme.MUTED)
