"""What a channel declares. Every way of setting one up is made from this."""

from typing import TYPE_CHECKING, TypedDict

from system.net import NetError, parse_url
from system.sealed import Sealed
from system.setting import SettingError
from system.stored import SYSTEM
from system.text import is_number

if TYPE_CHECKING:
    from system.shapes import JsonIn

    Value = str | int | None

    class FieldFacts(TypedDict, total=False):
        name: str
        label: str
        type: str
        required: bool
        value: Value
        is_set: bool  # In place of a secret's value.


TEXT, SECRET, URL, HOST, PORT = "text", "secret", "url", "host", "port"
MAX_VALUE_BYTES = 512


class Field:
    """One thing that a channel is set up with. Without a default, it is required."""

    def __init__(
        self,
        name: str,
        label: str,
        type: str = TEXT,
        default: Value = None,
        retired: tuple[str, ...] = (),
    ) -> None:
        self.retired = retired  # Stored values that now stand for the default.
        self.name = name
        self.label = label
        self.type = type
        self.default = default

    def checked(self, given: object) -> Value:
        """The value as it is stored. A blank one stands for the default."""
        if type(given) not in (str, int):
            raise self._refusal("must be text.")
        value = str(given).strip()
        if not value:
            return self.default
        if len(value.encode()) > MAX_VALUE_BYTES or min(value) < " ":
            raise self._refusal(f"must be one line of at most {MAX_VALUE_BYTES} bytes.")
        if self.type == PORT:
            if not is_number(value) or not 1 <= int(value) <= 65535:
                raise self._refusal("must be a number from 1 to 65535.")
            return int(value)
        if self.type == URL:
            try:
                parse_url(value)
            except NetError as error:
                raise self._refusal(f"cannot be used. {error.message}")
            return value.rstrip("/")
        return value

    def _refusal(self, why: str) -> SettingError:
        return SettingError(f"{self.label} {why}", field=self.name)


class Kind:
    """A channel that can be set up.

    `module` has `create(link) -> Channel`, and is imported only while the channel is on. A kind
    has none if the manager is given its `create`.
    `sockets` are reserved for it meanwhile. Without `pairs`, it vouches for its senders itself.
    Without `has_owners`, it cannot tell one sender from another, so whoever pairs is a guest.
    `lan_path` is where it is found on the device's own server. `pair_page` is the module of a page
    that pairs in place of a code, with the `TITLE` and `ABOUT` of its row.
    `realm` names the field with whose change a sender's id may come to mean someone else.
    """

    def __init__(
        self,
        name: str,
        title: str,
        summary: str,
        module: str = "",
        fields: tuple[Field, ...] = (),
        sockets: int = 0,
        pairs: bool = True,
        has_owners: bool = True,
        lan_path: str | None = None,
        pair_page: str = "",
        realm: str = "",
    ) -> None:
        self.name = name
        self.title = title
        self.summary = summary
        self.module = module
        self.fields = fields
        self.sockets = sockets
        self.pairs = pairs
        self.has_owners = has_owners
        self.lan_path = lan_path
        self.pair_page = pair_page
        self.realm = realm

    @property
    def state_file(self) -> Sealed:
        """Holds the channel's cursor or login."""
        return Sealed(f"{SYSTEM}/channel-{self.name}.json", 1, ["*"], was_plain=True)

    def defaults(self) -> JsonIn:
        return {field.name: field.default for field in self.fields}

    def merged(self, stored: JsonIn, changes: JsonIn) -> JsonIn:
        """What is left out stays, except that a secret never follows to another server."""
        before = self.defaults() | stored
        if any(name not in before for name in changes):
            names = ", ".join(field.name for field in self.fields) or "none"
            raise SettingError(f"{self.title} has no such field. Its fields are: {names}.")
        given = {f.name: f.checked(changes[f.name]) for f in self.fields if f.name in changes}
        after = before | given
        has_moved = self.has_moved(before, after)
        for field in self.fields:
            if has_moved and field.type == SECRET and field.name not in given:
                after[field.name] = field.default
            if after[field.name] is None:
                lack = f"{self.title} needs its {field.label} ({field.name})."
                raise SettingError(lack, field=field.name)
        return after

    def in_words(self, refusal: str) -> str:
        """For a form, whose fields have labels and no names."""
        for field in self.fields:
            refusal = refusal.replace(f" ({field.name})", "")
        return refusal if refusal.startswith(self.title) else f"{self.title}: {refusal}"

    def has_moved(self, before: JsonIn, after: JsonIn) -> bool:
        """Whether they name different servers. Another path is the same server."""
        return any(
            _server(before[field.name]) != _server(after[field.name])
            for field in self.fields
            if field.type in (URL, HOST)
        )

    def describe(self, stored: JsonIn) -> list[FieldFacts]:
        """The fields, with the value of each that is no secret."""
        values = self.defaults() | stored
        described = []
        for field in self.fields:
            facts: FieldFacts = {"name": field.name, "label": field.label, "type": field.type}
            facts["required"] = field.default is None
            if field.type == SECRET:
                facts["is_set"] = bool(values[field.name])
            else:
                facts["value"] = values[field.name]
            described.append(facts)
        return described


def _server(address: object) -> str:
    try:
        return parse_url(str(address)).origin
    except NetError:
        return str(address)
