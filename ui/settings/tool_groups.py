"""The groups of tools, each with the switch that the Web UI has too."""

from typing import TYPE_CHECKING, Iterator

from system.events import SETTINGS_CHANGED
from ui import pickers, theme, widgets

if TYPE_CHECKING:
    import lvgl as lv

    from tools_registry.tool import Group
    from ui.page import Page
    from ui.parts import ScreenParts


def add_row(page: Page, parts: ScreenParts, body: lv.obj) -> None:
    """The way to this page, which names the groups that are off."""
    holder = widgets.column(body)

    def draw() -> None:
        off = ", ".join(parts.registry.switched_off)
        holder.clean()
        opener = page.opener(build, parts)
        widgets.list_row(holder, "Tools", opener, "Switched off: " + off if off else "All are on")

    draw()
    page.after((SETTINGS_CHANGED,), draw)


def build(page: Page, parts: ScreenParts) -> None:
    body, registry = page.layout("Tools"), parts.registry
    widgets.caption(body, "The agent cannot use a group that is switched off.")
    switches: dict[str, tuple[bool, lv.obj]] = {}

    def add_switch(row: lv.obj, name: str) -> None:
        is_on = name not in registry.switched_off
        switches[name] = is_on, pickers.switch(row, is_on, lambda: registry.switch(name, not is_on))

    def add_group(group: Group) -> None:
        row = widgets.row(widgets.card(body, pad_ver=theme.ROW_PAD, pad_right=theme.SPACE_3))
        texts = widgets.column(row, flex_grow=1, pad_gap=theme.SPACE_HALF)
        widgets.line(texts, _capital(group.name))
        widgets.paragraph(texts, _capital(group.summary), "small", theme.MUTED)
        add_switch(row, group.name)

    def add_groups() -> Iterator[None]:
        for group in registry.groups():
            add_group(group)
            yield
        body.invalidate()  # LVGL leaves a part of the scrollbar stale when a page grows.

    def follow() -> None:
        for name, (was_on, switch) in list(switches.items()):
            if was_on == (name in registry.switched_off):
                add_switch(switch.get_parent(), name)
                switch.delete()

    page.fill(add_groups())
    page.after((SETTINGS_CHANGED,), follow)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
