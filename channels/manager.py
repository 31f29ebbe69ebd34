"""Which channels are on, and what each was set up with. One that is off is not even imported."""

from typing import TYPE_CHECKING, Any

from channels.events import CHANNEL
from system import files
from system.setting import SettingError
from system.stored import SYSTEM

if TYPE_CHECKING:
    from channels.kind import Kind
    from channels.link import Link
    from firmware.features.computer_setup.session import Session

FORMAT = 1
_PATH = SYSTEM + "/channels.json"


class ChannelManager:
    def __init__(self, parts: Any) -> None:
        self.links: dict[str, Link] = {}
        self._parts = parts
        record = files.load_or_set_aside(_PATH, FORMAT) or {}
        self._stored: dict[str, dict[str, Any]] = record.get("channels", {})

    @property
    def kinds(self) -> tuple[Kind, ...]:
        from channels.catalog import KINDS

        return KINDS

    def kind(self, name: str) -> Kind:
        for kind in self.kinds:
            if kind.name == name.strip().lower():
                return kind
        names = ", ".join(kind.name for kind in self.kinds)
        raise SettingError(f"There is no such channel. There are: {names}.")

    def start(self) -> None:
        if self._stored:
            for kind in self.kinds:
                self._restart(kind)

    def describe(self, kind: Kind) -> dict[str, Any]:
        """Holds no secret."""
        link = self.links.get(kind.name)
        return {
            "name": kind.name,
            "title": kind.title,
            "enabled": link is not None,
            "state": link.status if link else "off",
            "detail": link.detail if link else "",
            "fields": kind.describe(self.values(kind)),
        }

    def configure(self, kind: Kind, changes: dict[str, Any], enabled: bool = True) -> None:
        before = kind.defaults() | self.values(kind)
        values = kind.merged(before, changes) if changes or enabled else before
        if values != before:  # Its cursor and its login belong to the old account.
            files.remove(_state_path(kind))
        self._save(kind, self._stored | {kind.name: {"enabled": enabled, "values": values}})

    def forget(self, kind: Kind) -> None:
        """Turns it off, and erases its secrets and the people who were paired through it."""
        self._save(kind, {name: each for name, each in self._stored.items() if name != kind.name})
        files.remove(_state_path(kind))
        self._parts.people.revoke_channel(kind.name)

    def sign_out(self, kind: Kind) -> None:
        """Starts it afresh, without its login or its cursor."""
        files.remove(_state_path(kind))
        self.configure(kind, {})

    def knows(self, name: str, sender: str) -> bool:
        """Whether the sender is still paired, or, on a channel without pairing, it is set up."""
        if any(kind.name == name and not kind.pairs for kind in self.kinds):
            return name in self._stored
        return self._parts.people.find(name, sender) is not None

    def open_setup(self) -> Session:
        from firmware.features.computer_setup.session import Session

        return Session(self._parts)

    def values(self, kind: Kind) -> dict[str, Any]:
        """As stored, secrets included."""
        values: dict[str, Any] = self._stored.get(kind.name, {}).get("values", {})
        return values

    def _save(self, kind: Kind, stored: dict[str, dict[str, Any]]) -> None:
        files.save_record(_PATH, FORMAT, {"channels": stored})
        self._stored = stored
        self._restart(kind)
        state = "connecting" if kind.name in self.links else "off"
        self._parts.events.emit(CHANNEL, {"name": kind.name, "state": state})

    def _restart(self, kind: Kind) -> None:
        if kind.name in self.links:
            self.links.pop(kind.name).stop()
        if self._stored.get(kind.name, {}).get("enabled"):
            from channels.link import Link

            values = kind.defaults() | self.values(kind)
            self.links[kind.name] = Link(kind, values, _state_path(kind), self._parts)


def _state_path(kind: Kind) -> str:
    return f"{SYSTEM}/channel-{kind.name}.json"
