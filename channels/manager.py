"""Which channels are on, and what each was set up with. One that is off is not even imported."""

from typing import TYPE_CHECKING, TypedDict

from channels.events import CHANNEL
from system import files
from system.net.sockets import MAX_STANDING
from system.sealed import Sealed
from system.setting import SettingError
from system.stored import SYSTEM

if TYPE_CHECKING:
    from channels.dispatcher import Dispatcher
    from channels.kind import FieldFacts, Kind
    from channels.link import Facilities
    from channels.running import Create
    from system.net import HttpClient
    from system.shapes import JsonIn

    class Setup(TypedDict):
        enabled: bool
        values: JsonIn

    class ChannelFacts(TypedDict):
        name: str
        title: str
        enabled: bool
        state: str
        detail: str
        fields: list[FieldFacts]


_FILE = Sealed(SYSTEM + "/channels.json", 1, [], "Channels", was_plain=True)


class ChannelManager:
    """The kinds of channel and their set-ups. That of an absent feature is kept as it is."""

    def __init__(self, dispatcher: Dispatcher, http: HttpClient, facilities: Facilities) -> None:
        self.links = dispatcher.links
        self.facilities = facilities
        self._dispatcher = dispatcher
        self._people = dispatcher.people
        self._http = http
        self._added: tuple[Kind, ...] = ()
        self._creators: dict[str, Create] = {}
        self._stored: dict[str, Setup] = _FILE.load().get("channels", {})

    @property
    def kinds(self) -> list[Kind]:
        """Those with nothing to fill in come first."""
        from channels import catalog

        kinds = catalog.kinds() + self._added
        return [kind for kind in kinds if not kind.fields] + [kind for kind in kinds if kind.fields]

    @property
    def crowding(self) -> str:
        """What to tell the owner if more are on than the sockets allow, or nothing."""
        kinds = [link.kind for link in self.links.values()]
        has_server = any(kind.lan_path is not None for kind in kinds)  # They share its listener.
        extra = sum(kind.sockets for kind in kinds) + has_server - MAX_STANDING
        if extra <= 0:
            return ""
        return (
            f"The device can keep {MAX_STANDING} connections, and these channels need "
            f"{MAX_STANDING + extra}. Turn {extra} off."
        )

    def add_kind(self, kind: Kind, create: Create | None = None) -> None:
        """Adds a feature's channel. `create` is for one that needs more than its link."""
        self._added += (kind,)
        if create:
            self.create_with(kind.name, create)

    def create_with(self, name: str, create: Create) -> None:
        """`create` is called only when that channel is on, so it should import what it makes."""
        self._creators[name] = create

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

    def describe(self, kind: Kind) -> ChannelFacts:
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

    def configure(self, kind: Kind, changes: JsonIn, enabled: bool = True) -> None:
        before = kind.defaults() | self.values(kind)
        values = kind.merged(before, changes) if changes or enabled else before
        if values != before:  # Its cursor and its login belong to the old account.
            files.remove(kind.state_file.path)
        if values.get(kind.realm) != before.get(kind.realm):
            self._people.revoke_channel(kind.name)
        self._save(kind, self._stored | {kind.name: {"enabled": enabled, "values": values}})

    def turn_on(self, name: str) -> None:
        """One that is on already keeps its connections."""
        if name not in self.links:
            self.configure(self.kind(name), {})

    def forget(self, kind: Kind) -> None:
        """Turns it off, and erases its secrets and the people who were paired through it."""
        self._save(kind, {name: each for name, each in self._stored.items() if name != kind.name})
        files.remove(kind.state_file.path)
        self._people.revoke_channel(kind.name)

    def sign_out(self, kind: Kind) -> None:
        """Starts it afresh, without its login or its cursor."""
        files.remove(kind.state_file.path)
        self.configure(kind, {})

    def knows(self, name: str, sender: str) -> bool:
        """Whether the sender is still paired, or, on a channel without pairing, it is set up."""
        if any(kind.name == name and not kind.pairs for kind in self.kinds):
            return name in self._stored
        return self._people.find(name, sender) is not None

    def is_set_up(self, kind: Kind) -> bool:
        return kind.name in self._stored

    def values(self, kind: Kind) -> JsonIn:
        """As stored, secrets included."""
        values = self._stored[kind.name]["values"] if kind.name in self._stored else {}
        return values | {f.name: f.default for f in kind.fields if values.get(f.name) in f.retired}

    def files(self) -> list[Sealed]:
        """All that can hold a channel's secret."""
        return [self._file()] + [kind.state_file for kind in self.kinds]

    def _file(self) -> Sealed:
        from channels.kind import SECRET

        _FILE.secrets = [
            f"channels/{kind.name}/values/{field.name}"
            for kind in self.kinds
            for field in kind.fields
            if field.type == SECRET
        ]
        return _FILE

    def _save(self, kind: Kind, stored: dict[str, Setup]) -> None:
        self._file().save({"channels": stored})
        self._stored, was_crowded = stored, self.crowding
        self._restart(kind)
        if was_crowded and kind.name not in self.links:  # The next in line need not wait its pause.
            for link in [each for each in self.links.values() if each.status == "failed"]:
                self._restart(link.kind)
        state = "connecting" if kind.name in self.links else "off"
        self._dispatcher.events.emit(CHANNEL, {"name": kind.name, "state": state})

    def _restart(self, kind: Kind) -> None:
        if kind.name in self.links:
            self.links.pop(kind.name).stop()
        if kind.name in self._stored and self._stored[kind.name]["enabled"]:
            from channels.running import RunningLink

            values = kind.defaults() | self.values(kind)
            events, receive = self._dispatcher.events, self._dispatcher.receive
            link = RunningLink(
                kind, values, self._http, self._people, events, receive, self.facilities
            )
            self.links[kind.name] = link
            link.start(self._creators.get(kind.name))
