"""The Updates page: it asks before new firmware is installed, and shows how that goes."""

import asyncio
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from firmware.features.updates.declared import KEYS_CHANGED, UPDATE
from firmware.features.updates.notices import TOPIC
from firmware.features.updates.updater import Updater
from system.events import SETTINGS_CHANGED
from system.version import VERSION
from ui import frames, icons, theme, widgets

if TYPE_CHECKING:
    from firmware.features.updates.feed import Release
    from firmware.parts import SafeParts
    from ui.page import Page

SET_UP = "To name a feed and trust its key, plug in USB and run “tabclaw release trust”."
KEPT = "Your data is kept. If the new version does not start properly, this one comes back."
_STEPS = {
    "checking": "Checking for updates…",
    "downloading": "Downloading…",
    "verifying": "Verifying…",
    "waiting": "Waiting for the agent to finish…",
    "restarting": "Restarting…",
    "trial": "Making sure that it works…",
}

FOLLOWS = (UPDATE,)


def summary(parts: SafeParts) -> str:
    updater = parts.feature(Updater)
    if updater.state == "available" and updater.release:
        return f"Version {updater.release.version} is available"
    return _STEPS.get(updater.state) or "Version " + VERSION


def build(page: Page, parts: SafeParts) -> None:
    updater = parts.feature(Updater)
    view = _UpdatesView(page, updater)
    page.topic = TOPIC
    page.after((UPDATE, KEYS_CHANGED, SETTINGS_CHANGED), view.refresh)
    page.shell.build_sections(page, frames.UPDATES, view.add_rows)
    view.refresh()
    if updater.state in ("idle", "current") and updater.is_set_up:
        view.check()


class _UpdatesView:
    def __init__(self, page: Page, updater: Updater) -> None:
        self._page = page
        self._updater = updater
        self._body = page.layout("Updates")
        self._footer = page.footer()
        self._drawn = ""
        self._bar: lv.obj | None = None
        self._rows: list[Callable[[lv.obj], object]] = []

    def add_rows(self, draw: Callable[[lv.obj], object], kinds: tuple[str, ...]) -> None:
        self._rows.append(draw)
        self._page.after(kinds, self.refresh)

    def check(self) -> None:
        asyncio.create_task(self._updater.check())  # Not the page's: leaving must not cut it short.

    def refresh(self) -> None:
        updater = self._updater
        if updater.state != self._drawn or not updater.is_busy:
            self._drawn, self._bar = updater.state, None
            self._body.clean()
            self._footer.clean()
            self._draw()
        if self._bar:
            self._bar.set_value(updater.percent, False)
            self._percent.set_text(f"{updater.percent}%")

    def _draw(self) -> None:
        updater, release, state = self._updater, self._updater.release, self._updater.state
        for draw in () if updater.is_busy else self._rows:
            draw(self._body)
        if not updater.is_busy and not updater.is_set_up:
            widgets.empty_state(self._body, icons.KEY, "No update feed", SET_UP)
            return
        emblem = widgets.centered(self._body, pad_ver=theme.SPACE_LARGE, pad_gap=theme.SPACE_SMALL)
        widgets.badge(emblem, icons.CHECKED if state == "current" else icons.REFRESH)
        widgets.label(emblem, "tabclaw " + (release.version if release else VERSION), "title")
        if release:
            detail = f"{release.size / 1_000_000:.1f} MB, replaces {VERSION}"
            widgets.paragraph(emblem, detail, "body", theme.MUTED)
        elif state == "current":
            widgets.paragraph(emblem, "This is the latest version.", "body", theme.MUTED)

        last = updater.trial.record
        if updater.is_busy:
            self._draw_progress(state)
        elif updater.error:
            self._notice(theme.DANGER, "Nothing was changed", updater.error.message)
        elif last.get("outcome") == "rolled_back" and state != "current":
            self._notice(theme.WARNING, f"The update to {last['to']} was undone", last["reason"])
        if release:
            if release.notes:
                widgets.caption(self._body, "What is new")
                widgets.paragraph(widgets.card(self._body), release.notes)
            widgets.caption(self._body, "Signed by " + release.signer)
        self._draw_buttons(state, release)

    def _draw_progress(self, state: str) -> None:
        card = widgets.card(self._body, pad_gap=theme.SPACE_LARGE)
        heading = widgets.row(card, pad_gap=theme.SPACE_6)
        widgets.spinner(heading)
        widgets.line(heading, _STEPS[state], flex_grow=1)
        if state in ("downloading", "verifying"):
            self._percent = widgets.label(heading, "", "body", theme.MUTED)
            track = {
                "width": widgets.FULL,
                "height": theme.TRACK,
                "radius": theme.RADIUS_SMALL,
                "bg_color": theme.BORDER,
            }
            self._bar = widgets.bare(lv.bar(card), track)
            widgets.styled(
                self._bar, lv.PART.INDICATOR, bg_color=theme.PRIMARY, radius=theme.RADIUS_SMALL
            )

    def _notice(self, color: int, title: str, text: str) -> None:
        card = widgets.outlined(widgets.card(self._body), color)
        widgets.paragraph(card, title, "bold", color)
        widgets.paragraph(card, text, "small")

    def _draw_buttons(self, state: str, release: Release | None) -> None:
        if state in ("downloading", "verifying", "waiting"):
            widgets.button(self._footer, "Cancel", self._updater.cancel, "secondary")
        elif not self._updater.is_busy:
            widgets.button(self._footer, "Check again", self.check, "secondary", flex_grow=1)
            if release:
                widgets.button(self._footer, "Install", lambda: self._confirm(release), flex_grow=1)

    def _confirm(self, release: Release) -> None:
        self._page.shell.dialog.confirm(
            f"Install {release.version} and restart?",
            KEPT,
            "Not now",
            "Update",
            lambda: self._updater.install(release),
        )
