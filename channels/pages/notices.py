"""Tells the person at the device who was paired, and who asked to look or listen from afar."""

from typing import TYPE_CHECKING

from agent.events import TURN_FINISHED
from channels.events import PAIRED, REMOTE_SENSING
from ui import icons, theme
from ui.banners import Banner

if TYPE_CHECKING:
    from agent.events import TurnFinished
    from channels.events import Paired, RemoteSensing
    from channels.running import RunningLink
    from system.events import Events
    from ui.shell import Shell


class RemoteNotices:
    """The channels' banners."""

    def __init__(self, shell: Shell, links: dict[str, RunningLink], events: Events) -> None:
        self._shell = shell
        self._links = links
        self._sensing: RemoteSensing | None = None
        events.on(PAIRED, self._show_paired)
        events.on(REMOTE_SENSING, self._show_sensing)
        events.on(TURN_FINISHED, self._repeat_sensing)

    def _show_paired(self, event: Paired) -> None:
        if self._shell.topic != "pairing":
            person = event["person"]
            text = f"{person['name']}, through {self._title(person['channel'])}"
            self._shell.banners.show(PAIRED, Banner(icons.KEY, theme.SUCCESS, text, "Paired"))

    def _repeat_sensing(self, turn: TurnFinished) -> None:
        """Or the banner for its reply would cover it."""
        if self._sensing and turn["request_id"] == self._sensing["request_id"]:
            self._show_sensing(self._sensing)

    def _show_sensing(self, event: RemoteSensing) -> None:
        self._sensing, sense = event, event["sense"]
        icon = icons.CAMERA if sense == "camera" else icons.MICROPHONE
        text = "The request came through " + self._title(event["origin"])
        banner = Banner(icon, theme.WARNING, text, f"The {sense} was asked for")
        self._shell.banners.show(sense, banner, needs_owner=True)

    def _title(self, channel: str) -> str:
        return self._links[channel].kind.title if channel in self._links else channel
