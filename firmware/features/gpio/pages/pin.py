"""One pin: its name, its state after a restart, and what the agent may do with it unasked."""

from typing import TYPE_CHECKING, Callable

from agent.caller import AT_DEVICE
from firmware.features.gpio import Gpio, actions, records
from firmware.features.gpio.pages.listing import LOOK_EVERY_MS, state
from system.errors import Failure, explain
from tools_registry.consent import ALWAYS, DENY, ONCE
from tools_registry.tool import DESTRUCTIVE, Action
from ui import pickers, theme, widgets
from ui.field import TextField

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page

_RESTARTS = (
    (records.OFF, "Off", "It is not driven, so a relay stays off."),
    (records.LOW, "Low", "It is driven low. An active-low relay switches on."),
    (records.HIGH, "High", "It is driven high. An active-low relay is held off."),
    (records.KEEP, "As it was", "It is driven as it last was, PWM too."),
)
_SURFACE = {"bg_color": theme.SURFACE, "radius": theme.RADIUS_CONTROL}
_USES = (("read", "Read it"), ("write", "Drive it"), ("setup", "Watch, release or rename it"))


def build(page: Page, parts: Parts, number: int) -> None:
    body, pins, grants = page.layout(f"G{number}"), parts.feature(Gpio).pins(), parts.grants
    shown_name = pins.name(number)

    def change(step: Callable[[], object], summary: str = "", decision: str = ONCE) -> bool:
        try:
            step()
        except (Failure, OSError) as error:
            page.complain(explain(error).message)
            return False
        page.shell.banners.clear(page)
        if summary:
            action = Action(DESTRUCTIVE, summary, receipt="")
            parts.audit.record(actions.TOOL, action, decision, "person", 0)
        draw()
        return True

    def rename() -> None:
        nonlocal shown_name
        if change(lambda: pins.rename(number, field.text)):
            shown_name = field.text
            page.shell.keyboard.hide()

    def rename_on_leaving() -> None:
        try:
            if field.text != shown_name:
                pins.rename(number, field.text)
        except (Failure, OSError) as error:
            page.shell.banners.error("The name was not saved. " + explain(error).message)

    def release() -> None:
        text = "It is no longer driven or watched. Automations that wait for it stop hearing of it."
        summary = "Release " + pins.label(number)
        page.shell.dialog.confirm(
            f"Release G{number}?",
            text,
            "Keep",
            "Release",
            lambda: change(lambda: pins.release(number), summary),
        )

    def restart_chooser(restart: str, title: str) -> Callable[[], object]:
        summary = f"After a restart, {pins.label(number)} is {title.lower()}"
        return lambda: change(lambda: pins.choose_restart(number, restart), summary)

    def add_use(use: str, title: str) -> None:
        grant = f"{actions.TOOL} {use} {number}"
        is_allowed, summary = grant in grants.always, f"{pins.label(number)}: {title.lower()}"

        def flip() -> None:
            if is_allowed:
                change(lambda: grants.revoke(grant), summary, DENY)
            else:
                change(lambda: grants.add(grant, AT_DEVICE, 0, None), summary, ALWAYS)

        row = widgets.row(choices, pad_left=theme.SPACE_LARGE, pad_right=theme.SPACE_3, **_SURFACE)
        widgets.line(row, title, flex_grow=1)
        pickers.switch(row, is_allowed, flip)

    def draw() -> None:
        show_state()
        choices.clean()
        widgets.caption(choices, "After a restart")
        chips, chosen = widgets.row(choices), pins.restart(number)
        for restart, title, detail in _RESTARTS:
            pickers.chip(chips, title, restart == chosen, restart_chooser(restart, title))
            if restart == chosen:
                widgets.paragraph(choices, detail, "small", theme.MUTED, pad_hor=theme.SPACE_2)
        widgets.caption(choices, "Without asking, the agent may")
        for use in _USES:
            add_use(*use)

    def show_state() -> None:
        widgets.set_text(status, state(pins, number))
        widgets.show(release_button, pins.describe(number)["mode"] != "free")

    status = widgets.paragraph(widgets.card(body), "", "bold")
    widgets.caption(body, "Name")
    most = records.MAX_NAME_CHARS
    field = TextField(page, body, "Such as fan", text=shown_name, max_chars=most, on_enter=rename)
    choices = widgets.stack(body)
    release_button = widgets.button(page.footer(), "Release", release, "secondary")
    draw()
    page.every(LOOK_EVERY_MS, show_state)
    page.on_close(rename_on_leaving)
