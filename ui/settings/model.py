"""The Model page: the owner's models, the fallback among them, and the services to add one from."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from agent.providers.profiles import GENERIC, PRESETS
from agent.providers.roster import Entry, Roster
from system import keys
from system.events import SETTINGS_CHANGED
from ui import icons, theme, widgets
from ui.settings.store import option, save

if TYPE_CHECKING:
    from ui.page import Page
    from ui.parts import ScreenParts

_FORM = "ui.settings.model_form"
_SILENCES = {15: "15 seconds", 30: "30 seconds", 120: "2 minutes", 600: "10 minutes"}


def summary(parts: ScreenParts) -> str:
    return parts.model.service().model if parts.model.is_configured else "Not set"


def build(page: Page, parts: ScreenParts) -> None:
    body = page.layout("Model")

    def draw() -> None:
        body.clean()
        roster = Roster(parts.settings)
        if roster.entries:
            widgets.caption(body, "Which model should answer?")
            add_rows(page, body, parts, roster, page.close)
        if len(roster.entries) > 1:
            opener = page.opener(_fallback, parts)
            widgets.list_row(body, "Fallback", opener, _fallback_summary(roster), icons.REPEAT)
        widgets.caption(body, "Add a model" if roster.entries else "Which service should answer?")
        for profile in PRESETS + (GENERIC,):
            opener = page.opener(page.shell.build, _FORM, profile, None, page.close)
            widgets.list_row(body, profile.label, opener)

    draw()
    page.after((SETTINGS_CHANGED,), draw)


def add_rows(
    page: Page, body: lv.obj, parts: ScreenParts, roster: Roster, on_switch: Callable[[], object]
) -> None:
    """A row for each model. A tap switches to it, and its pencil edits it."""

    def add_row(entry: Entry) -> None:
        edit = page.opener(page.shell.build, _FORM, entry.profile, entry, lambda: None)

        def switch() -> None:
            roster.use(entry)
            if save(page, parts.settings, **roster.changes()):
                on_switch()

        is_in_use = entry is roster.in_use
        facts = [entry.label] + ["Fallback"] * (entry is roster.fallback)
        facts += ["Needs its key"] * entry.lacks_key
        action = edit if is_in_use or entry.lacks_key else switch
        mark = icons.CHECK if is_in_use else ""
        row = widgets.list_row(body, entry.model, action, " · ".join(facts), mark=mark)
        widgets.styled(row, pad_right=theme.SPACE_2, pad_gap=theme.SPACE_2)
        widgets.icon_button(row, icons.PENCIL, edit, theme.MUTED)

    for entry in roster.entries:
        add_row(entry)


def _fallback_summary(roster: Roster) -> str:
    if not roster.fallback:
        return "None"
    return roster.fallback.model + (", which is in use" if roster.fallback is roster.in_use else "")


def _fallback(page: Page, parts: ScreenParts) -> None:
    body, settings = page.layout("Fallback"), parts.settings
    roster = Roster(settings)
    when = "when the model in use is down, out of credit or rate-limited"
    widgets.caption(body, f"It gets the conversation, and answers, {when}.")
    option(page, body, settings, keys.LLM_FALLBACK, "", "None")
    for entry in roster.entries:
        if entry is not roster.in_use or entry is roster.fallback:
            option(page, body, settings, keys.LLM_FALLBACK, entry.name, entry.model, entry.label)
    widgets.caption(body, "A silent model counts as down after this. Give a slow server more.")
    for seconds in sorted(_SILENCES):
        option(page, body, settings, keys.LLM_FALLBACK_AFTER_S, seconds, _SILENCES[seconds])
