"""The ways to enter named secrets. The core stores them, and guards where they go."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.features.secrets.offers import Offer, Offers
    from firmware.parts import Parts
    from tools_registry.commands import Command


def attach(parts: Parts) -> Offers:
    from firmware.features.secrets.offers import Offers
    from ui import frames, icons, theme
    from ui.banners import Banner

    def commands() -> list[Command]:
        from firmware.features.secrets.commands import secret_commands

        return secret_commands(parts.secrets, offers)

    def show(offer: Offer) -> None:
        def open_form() -> None:
            shell.push(shell.build, __name__ + ".pages.form", offer)

        text, title = "Tap to move it to Secrets.", "That looks like a key"
        banner = Banner(icons.KEY, theme.WARNING, text, title, open_form)
        shell.banners.show("key", banner, needs_owner=True)

    shell = parts.shell
    offers = Offers(parts.secrets, parts.conversations, show)
    parts.hooks.add(offers)
    parts.commands.add_later(commands)
    parts.lan.add_tab("secrets", __name__ + ".web")
    shell.add_row(frames.AGENT, icons.KEY, "Secrets", __name__ + ".pages.listing")
    return offers
