"""The owner's models: the one in use, the others that are kept, and which is the fallback."""

from typing import TYPE_CHECKING

from agent.providers.profiles import profile_for
from system import keys
from system.errors import Failure
from system.net import NetError, parse_url

if TYPE_CHECKING:
    from system.setting import Setting, Value
    from system.settings import Settings
    from system.shapes import JsonIn, JsonOut


class Entry:
    """A model at a service. Raises NetError if the address cannot be used."""

    def __init__(self, fields: JsonIn, key: str = "") -> None:
        self.fields = {name: fields.get(name, each.default) for name, each in keys.OF_MODEL}
        self.key = key
        profile = self.profile = profile_for(self.fields["base_url"], self.fields["provider"])
        self.address: str = self.fields["base_url"] or profile.base_url
        self.model: str = self.fields["model"] or profile.model
        url = parse_url(self.address)
        self.origin = url.origin
        self.label = profile.label_at(url)
        self.name = f"{self.model}@{url.authority}"
        self.key_place = f"{self.model}@{url.origin}"  # So no other address can find its key.
        self._needs_key = profile.serves(url.host)

    @property
    def lacks_key(self) -> bool:
        return self._needs_key and not self.key


class Roster:
    """A copy to read and edit, as it would be after `pending`. `changes` gives what to store.

    The model in use is the `llm_*` settings, so whatever sets those edits it.
    """

    def __init__(self, settings: Settings, pending: JsonOut | None = None) -> None:
        def read(setting: Setting[Value]) -> Value:
            if pending and setting.key in pending:
                return setting.checked(pending[setting.key])
            return settings[setting]

        self._entries: dict[str, Entry] = {}
        for fields in read(keys.LLM_OTHERS):
            if entry := _whole(fields):
                entry.key = read(keys.LLM_OTHER_KEYS).get(entry.key_place, "")
                self._entries[entry.name] = entry
        self.in_use = _whole({name: read(each) for name, each in keys.OF_MODEL})
        if self.in_use:
            self.in_use.key = read(keys.LLM_API_KEY)
            self._entries[self.in_use.name] = self.in_use
        self.fallback = self._entries.get(read(keys.LLM_FALLBACK))

    @property
    def entries(self) -> list[Entry]:
        """By name, so that a switch moves no row."""
        return [self._entries[name] for name in sorted(self._entries)]

    def named(self, name: str) -> Entry:
        """`name` may be only the model's, if no other has it."""
        found = [each for each in self.entries if name in (each.name, each.model)]
        if len(found) != 1:
            known = ", ".join(sorted(self._entries)) or "none"
            raise Failure("no_such_model", "That names no one model.", f"There are: {known}.")
        return found[0]

    def key_for(self, address: str, model: str = "") -> str:
        """A key that is saved for this very scheme, host and port: that model's, if it has one."""
        try:
            origin = parse_url(address).origin
        except NetError:
            return ""
        there = [each for each in self.entries if each.origin == origin and each.key]
        there = [each for each in there if each.model == model] or there
        return there[0].key if there else ""

    def put(self, entry: Entry, replacing: Entry | None = None) -> None:
        """It takes the place of `replacing`, or else of one with its name."""
        if not entry.model:
            raise Failure("bad_value", "The model's name is missing.")
        _require_key(entry)
        if replacing and replacing.name != entry.name and entry.name in self._entries:
            raise Failure("bad_value", f"{entry.model} at {entry.label} is saved already.")
        name = (replacing or entry).name
        old = self._entries.pop(name, None)
        if not old and len(self._entries) >= keys.MAX_MODELS:
            raise Failure("full", f"{keys.MAX_MODELS} models are the most.", "Remove one first.")
        self._entries[entry.name] = entry
        if self.in_use is old or not self.in_use:
            self.in_use = entry
        if old and self.fallback is old:
            self.fallback = entry

    def use(self, entry: Entry) -> None:
        _require_key(entry)
        self.in_use = entry

    def remove(self, entry: Entry) -> None:
        if entry is self.in_use:
            raise Failure("in_use", "That model is in use.", "Switch to another first.")
        del self._entries[entry.name]
        if entry is self.fallback:
            self.fallback = None

    def changes(self) -> dict[str, object]:
        others = [each for each in self.entries if each is not self.in_use]
        values: dict[str, object] = {
            keys.LLM_OTHERS.key: [each.fields for each in others],
            keys.LLM_OTHER_KEYS.key: {each.key_place: each.key for each in others if each.key},
            keys.LLM_FALLBACK.key: self.fallback.name if self.fallback else "",
        }
        if self.in_use:
            values.update({each.key: self.in_use.fields[name] for name, each in keys.OF_MODEL})
            values[keys.LLM_API_KEY.key] = self.in_use.key
        return values


def entry_from(given: JsonOut) -> Entry:
    """Checks what an owner gave: `api_key`, and any of the fields of `keys.OF_MODEL`."""
    fields = {name: each.checked(given.get(name, each.default)) for name, each in keys.OF_MODEL}
    try:
        return Entry(fields, keys.LLM_API_KEY.checked(given.get("api_key", "")))
    except NetError as error:
        raise Failure("bad_value", error.message)


def _require_key(entry: Entry) -> None:
    if entry.lacks_key:
        raise Failure("bad_value", f"{entry.label} needs an API key.")


def _whole(fields: JsonIn) -> Entry | None:
    """None for one that is only half set up."""
    try:
        entry = Entry(fields)
    except NetError:
        return None
    return entry if entry.model else None
