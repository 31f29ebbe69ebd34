"""What a feature can add to the screen: an app, a row in Settings, or a section of a page.

Each names a module with `build(page, parts, *args)`, which is imported when it is first shown.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from types import ModuleType

# The groups of rows in Settings.
CONNECTIONS, AGENT, DEVICE, SYSTEM = GROUPS = ("Connections", "Agent", "Device", "System")

# The pages that take sections, and what a section's `build` gets after `parts`. Sections stand in
# the order in which they were added, and each brings its own caption.
LAUNCHER = "launcher"  # `add_tile(title, icon, color, action)`, which gives the widget.
GLANCE = "glance"  # The home screen's `Glance`, to `add` a card of rows to. See ui/glance.py.
LOCKED = "locked"  # The lock screen's head, and a list of what it calls each second. No secrets.
CHAT = "chat"  # The open Chat.
AI_SERVICES = "ai_services"  # The body. It is built anew whenever a setting changes.
DISPLAY = "display"  # The body.
SOUND = "sound"  # The body, and the page's list of tests, to append to.
FILES = "files"  # The body of the first page of Files.
FILE = "file"  # With an ending, as FILE + ".abc": the body of such a file's page, and its path.
APPS = "apps"  # Nothing. The page is Settings > Apps, which may be given a footer.
SAFE_MODE = "safe_mode"  # The body.
PERMISSIONS = "permissions"  # Its `add_rows(parts, add_row)` is awaited, in place of `build`.
FIRST_RUN = "first_run"  # `offer(title, module, *args)`: a way to set up, once Wi-Fi is joined.
SETUP = "setup"  # Nothing. The page is Chat, over which a last step of set-up may push its own.
UPDATES = "updates"  # `add_rows(draw, kinds)`: `draw(body)` runs at first, and after those events.


class App:
    """A screen of its own. `place` is "dock", "grid", or None for an app that has no tile.

    While one that `is_portrait` is open, the screen is not in landscape.
    """

    def __init__(
        self,
        name: str,
        title: str,
        icon: str,
        color: int,
        module: str,
        place: str | None = "grid",
        is_portrait: bool = False,
    ) -> None:
        self.is_portrait = is_portrait
        self.name = name
        self.title = title
        self.icon = icon
        self.color = color
        self.module = module
        self.place = place
        self.memory: dict[Any, Any] = {}  # What it keeps between visits, until power-off.


class SettingsRow:
    """A row in Settings, which opens `module`.

    If that has `summary(parts)`, the row shows it, and renews it after the events in its `FOLLOWS`.
    Without `has_summary`, Settings spares itself the import that would tell.
    """

    def __init__(self, group: str, icon: str, title: str, module: str, has_summary: bool) -> None:
        self.has_summary = has_summary
        self.group = group
        self.icon = icon
        self.title = title
        self.module = module


def load(module: str) -> ModuleType:
    return __import__(module, None, None, ("build",))
