"""The owner's settings: checked, stored whole, and announced."""

from typing import TYPE_CHECKING, Any, Iterable, cast

from system import files, keys, log
from system.events import SETTINGS_CHANGED
from system.sealed import Sealed
from system.setting import Server, Setting, SettingError
from system.stored import SYSTEM

if TYPE_CHECKING:
    from system.events import Events
    from system.setting import Value
    from system.shapes import JsonOut

FILE = Sealed(SYSTEM + "/settings.json", 1, [], "Wi-Fi, AI services", was_plain=True)


class Settings:
    """The values of the core's settings, and of those in `declared`.

    A stored value that nothing declares is kept, for a firmware that has its feature.
    """

    def __init__(self, events: Events, declared: Iterable[object] = ()) -> None:
        self._events = events
        every = list(keys.__dict__.values()) + list(declared)
        self._declared = {each.key: each for each in every if isinstance(each, Setting)}
        self.servers = [each for each in every if isinstance(each, Server)]
        FILE.secrets = [key for key, each in self._declared.items() if each.is_secret]
        files.make_folders(SYSTEM)
        self._stored = FILE.load()
        for key in list(self._stored):
            try:
                if key in self._declared:
                    self._declared[key].checked(self._stored[key])
            except SettingError as error:  # Someone edited the file by hand.
                log.warning(f"{error} Using its default.")
                del self._stored[key]

    def __getitem__(self, setting: Setting[Value]) -> Value:
        return cast("Value", self._stored.get(setting.key, setting.default))

    def named(self, key: str) -> Setting[Any]:
        if key not in self._declared:
            known = ", ".join(sorted(self._declared))
            raise SettingError("There is no such setting.", f"There are: {known}.")
        return self._declared[key]

    def get(self, key: str) -> Any:
        """The value, for a key that came as text."""
        return self[self.named(key)]

    def public(self) -> JsonOut:
        return {key: self[each] for key, each in self._declared.items() if not each.is_private}

    def set(self, key: str, value: object) -> None:
        self.update({key: value})

    def update(self, values: JsonOut) -> None:
        """Changes all of them or, on any error, none."""
        checked = {key: self.named(key).checked(value) for key, value in values.items()}
        changed = sorted(key for key, value in checked.items() if value != self.get(key))
        if changed:
            stored = self._stored | checked
            FILE.save(stored)
            self._stored = stored
            self._events.emit(SETTINGS_CHANGED, {"keys": changed})
