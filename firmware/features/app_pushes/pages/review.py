"""What a person sees of a package before it can run at all: what it is, and what it may do."""

from typing import TYPE_CHECKING, Awaitable, Callable

from apps.runtime.screens import emblem
from apps.runtime.screens.consent import buttons_below
from system.errors import explain
from ui import icons, states, theme, widgets

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.features.app_pushes.installer import Installer, Review
    from firmware.features.app_pushes.package import Package
    from ui.page import Page

NO_WISHES = "It asks for nothing beyond its own screen and its own saved values."


def draw(body: lv.obj, package: Package, review: Review) -> None:
    head = widgets.centered(body, pad_gap=theme.SPACE_2)
    emblem.badge(head, package.info)
    widgets.paragraph(head, review["title"], "title")
    version = review["version"] and f"Version {review['version']} · "
    signer = "Signed by " + package.signer if package.signer else "Not signed"
    widgets.paragraph(head, version + signer, "body", theme.MUTED)
    old, wishes = review["replaces"], review["permissions"]
    added = [each["wish"] for each in wishes if each["is_new"] and old]
    others = [each["wish"] for each in wishes if not (each["is_new"] and old)]
    if added:
        widgets.outlined(_card(body, "This version also wants to", added), theme.WARNING)
    if others:
        _card(body, "As before, it may" if old else "Once installed, it may", others)
    if not wishes:
        _card(body, "Permissions", [NO_WISHES], icons.CHECK)
    if old:
        replaced = f"{old['title']} {old['version']}".rstrip()
        widgets.caption(body, f"It replaces {replaced}, and gets its saved values.")
    widgets.caption(body, "For anything more, it must ask you first.")


def offer(
    page: Page, body: lv.obj, installer: Installer, get: Callable[[], Awaitable[Package]]
) -> None:
    """Fills `body` with the package that `get` brings, and with the button that installs it."""

    def work(text: str, job: Callable[[], Awaitable[None]]) -> None:
        async def guarded() -> None:
            try:
                await job()
            except Exception as error:
                failure = explain(error, "an install")
                if page.is_open:
                    body.clean()
                    widgets.empty_state(body, icons.ALERT, "Not installed", failure.message)

        states.waiting(body, text)
        page.spawn(guarded)

    async def show() -> None:
        package = await get()
        await installer.check(package)
        review = installer.review(package)
        body.clean()
        draw(body, package, review)
        verb = "Update" if review["replaces"] else "Install"
        widgets.button(
            buttons_below(body),
            verb,
            lambda: work("Installing", lambda: install(package)),
            flex_grow=1,
        )

    async def install(package: Package) -> None:
        await installer.install(package, "person")
        body.clean()
        title = package.info.title + " is installed"
        area = widgets.empty_state(body, icons.CHECKED, title, "Its tile is on the home screen.")
        widgets.button(area, "Open", lambda: page.shell.open("app", package.name))

    work("Reading the app", show)


def _card(body: lv.obj, caption: str, wishes: list[str], icon: str = icons.KEY) -> lv.obj:
    widgets.caption(body, caption)
    card = widgets.card(body)
    for wish in wishes:
        row = widgets.row(card, pad_gap=theme.SPACE_6)
        widgets.label(row, icon, "icon", theme.ACCENT)
        widgets.paragraph(row, wish, flex_grow=1)
    return card
