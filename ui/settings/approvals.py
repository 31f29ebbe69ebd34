"""How much the agent may do unasked, what it is always allowed, and what was decided."""

from typing import TYPE_CHECKING, Any

from system import keys
from ui import icons, theme, widgets
from ui.settings.store import save

if TYPE_CHECKING:
    from ui.page import Page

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
    "usb": "over USB",
    "device": "with the indicator lit",
}


def summary(parts: Any) -> str:
    return next(title for name, title, _ in _AUTONOMY if name == parts.settings[keys.AUTONOMY])


def build(page: "Page", parts: Any) -> None:
    body = page.layout("Autonomy")
    widgets.caption(body, "How much the agent may do without asking you.")

    def add_level(name: str, title: str, detail: str) -> None:
        def choose() -> None:
            if save(page, parts.settings, autonomy=name):
                page.close()

        mark = icons.CHECK if name == parts.settings[keys.AUTONOMY] else ""
        widgets.list_row(body, title, choose, detail, mark=mark)

    for level in _AUTONOMY:
        add_level(*level)
    widgets.caption(body, "Your answers")
    widgets.list_row(body, "Always allowed", lambda: page.push(_grants, parts))
    widgets.list_row(body, "Audit log", lambda: page.push(_audit, parts))


def _grants(page: "Page", parts: Any) -> None:
    body = page.layout("Always allowed")

    def add_row(grant: str) -> None:
        def revoke() -> None:
            parts.grants.revoke(grant)
            fill()

        def confirm() -> None:
            text = f"The agent will ask again before “{grant}”."
            page.shell.dialog.confirm("Revoke this?", text, "Keep", "Revoke", revoke)

        widgets.list_row(body, grant, confirm, mark=icons.TRASH)

    def fill() -> None:
        body.clean()
        for grant in reversed(parts.grants.always):
            add_row(grant)
        if not parts.grants.always:
            text = "When you answer an approval with Always, you can take it back here."
            widgets.empty_state(body, icons.SHIELD, "Nothing yet", text)

    fill()


def _audit(page: "Page", parts: Any) -> None:
    body = page.layout("Audit log")
    entries = parts.audit.latest(MAX_SHOWN_DECISIONS)
    if not entries:
        text = "Each risky action is recorded here, with who allowed or denied it."
        widgets.empty_state(body, icons.SHIELD, "No decisions yet", text)
    for entry in entries:
        card = widgets.card(body, radius=theme.RADIUS_CONTROL, pad_gap=6)
        decision = _DECISIONS.get(entry["decision"], "Allowed")
        decider = _DECIDERS.get(entry["by"], "for " + entry["by"])
        color = theme.DANGER if entry["decision"] == "deny" else theme.SUCCESS
        widgets.paragraph(card, f"{decision} {decider}", "small", color)
        widgets.paragraph(card, entry["summary"])
        when = (entry["time"] or "")[:16].replace("T", " ")
        widgets.paragraph(card, f"{when}  {entry['tool']}".strip(), "small", theme.MUTED)
