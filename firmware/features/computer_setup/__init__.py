"""Configure from computer: a page that is open for five minutes."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    from ui import frames, icons

    page = __name__ + ".pages.computer"
    parts.shell.add_row(
        frames.CONNECTIONS, icons.LAPTOP, "Configure from computer", page, has_summary=False
    )
