"""Tells the person at the device who was paired, and who asked to look or listen from afar."""

from typing import TYPE_CHECKING, Any

from ui import icons, theme
from ui.banners import Banner

if TYPE_CHECKING:
    from ui.shell import Shell


class RemoteNotices:
    def __init__(self, shell: "Shell", links: dict[str, Any]) -> None:
        self._shell = shell
        self._links = links
        self._sensing: dict[str, Any] = {}

    def on_event(self, event: dict[str, Any]) -> None:
        kind = event["kind"]
        if kind == "remote_sensing":
            self._sensing = event
            self._show_sensing()
        elif kind == "turn_finished" and event["request_id"] == self._sensing.get("request_id"):
            self._show_sensing()  # Again, or the banner for its reply would cover it.
        elif kind == "paired" and self._shell.topic != "pairing":
            person = event["person"]
            text = f"{person['name']}, through {self._title(person['channel'])}"
            self._shell.banners.show(kind, Banner(icons.KEY, theme.SUCCESS, text, "Paired"))

    def _show_sensing(self) -> None:
        sense = self._sensing["sense"]
        icon = icons.CAMERA if sense == "camera" else icons.MICROPHONE
        text = "The request came through " + self._title(self._sensing["origin"])
        banner = Banner(icon, theme.WARNING, text, f"The {sense} was asked for")
        self._shell.banners.show(sense, banner)

    def _title(self, channel: str) -> str:
        return str(self._links[channel].kind.title) if channel in self._links else channel
