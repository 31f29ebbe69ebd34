"""Who may speak: those whom the owner has paired, by a code on the device's screen."""

import binascii
import hashlib
import os
from typing import TYPE_CHECKING

from agent.caller import GUEST, OWNER, Caller
from channels.events import PAIRED, PAIRING_OPENED, REVOKED
from system import log, text
from system.errors import explain
from system.setting import SettingError
from system.stored import SYSTEM, Stored

if TYPE_CHECKING:
    from channels.code import Code
    from channels.events import PersonFacts
    from system.clock import Clock
    from system.events import Events

MAX_PEOPLE = 32
MAX_NAME_BYTES = 60
_FILE = Stored(SYSTEM + "/paired.json", 1)
_TOKEN_BYTES = 16
_SAVE_USE_EVERY_S = 3600  # Each request of a browser is a use, and must not wear the flash.


class Person:
    """Someone who may speak. `sender` is their id on a chat service, or the hash of their token."""

    def __init__(
        self, id: int, channel: str, sender: str, name: str, is_owner: bool, last_used: int = 0
    ) -> None:
        self.id = id
        self.channel = channel
        self.sender = sender
        self.name = name
        self.is_owner = is_owner
        self.last_used = last_used  # 0 if that is not known.

    @property
    def caller(self) -> Caller:
        role = OWNER if self.is_owner else GUEST
        return Caller(role, self.channel, person_id=self.id, name=self.name)

    def describe(self) -> PersonFacts:
        role = "owner" if self.is_owner else "guest"
        return {
            "id": self.id,
            "channel": self.channel,
            "name": self.name,
            "role": role,
            "last_used": self.last_used,
        }


class People:
    """All who are paired, and the code for the next."""

    def __init__(self, events: Events, clock: Clock) -> None:
        self.code: Code | None = None
        self.invites_owner = False
        self.clock = clock
        self._events = events
        record = _FILE.load()
        self.last_id: int = record.get("last_id", 0)
        self.all = [
            Person(
                each["id"],
                each["channel"],
                each["sender"],
                each["name"],
                each["role"] == "owner",
                each.get("last_used", 0),
            )
            for each in record.get("people", ())
        ]

    def find(self, channel: str, sender: str) -> Person | None:
        for person in self.all:
            if (person.channel, person.sender) == (channel, sender):
                return person
        return None

    def holder_of(self, channel: str, token: str) -> Person | None:
        if person := self.find(channel, _hashed(token)):
            self.note_use(person)
        return person

    def with_id(self, id: int) -> Person | None:
        return next((person for person in self.all if person.id == id), None)

    def note_use(self, person: Person) -> None:
        if not (person.id and self.clock.is_set):
            return
        before, person.last_used = person.last_used, self.clock.now()
        try:
            if before // _SAVE_USE_EVERY_S != person.last_used // _SAVE_USE_EVERY_S:
                self._save(self.all)
        except OSError as error:
            log.warning(explain(error).message)

    def rename(self, id: int, name: str) -> bool:
        """False if nobody has that id."""
        person = self.with_id(id)
        if not person:
            return False
        if not name.strip():
            raise SettingError("Type a name.")
        before, person.name = person.name, self._unique(name, person)
        try:
            self._save(self.all)
        except OSError:
            person.name = before
            raise
        return True

    def invite(self, as_owner: bool) -> Code:
        """Takes the place of any earlier code."""
        from channels.code import Code

        self._require_vacancy()
        self.code, self.invites_owner = Code(), as_owner
        self._events.emit(PAIRING_OPENED, {})
        return self.code

    def withdraw(self, code: Code) -> None:
        if code is self.code:
            self.code = None

    def redeem(self, typed: str) -> bool:
        return self.code is not None and self.code.redeem(typed)

    def add(self, channel: str, sender: str, name: str, is_owner: bool) -> Person:
        """One who pairs again in the same role stays who they were, with their jobs and grants."""
        person = self.find(channel, sender)
        if person and person.is_owner != is_owner:
            self.revoke(person.id)
            person = None
        if not person:
            self._require_vacancy()
            self.last_id += 1
            now = self.clock.now() if self.clock.is_set else 0
            person = Person(self.last_id, channel, sender, self._unique(name, None), is_owner, now)
            self._save(self.all + [person])
        self._events.emit(PAIRED, {"person": person.describe()})
        return person

    def issue_token(self, channel: str, name: str, is_owner: bool, token: str = "") -> str:
        """Only its hash is kept. A client may hold the `token` already, from `new_token`."""
        token = token or new_token()
        self.add(channel, _hashed(token), name, is_owner)
        return token

    def revoke(self, id: int) -> bool:
        """False if nobody has that id."""
        kept = [person for person in self.all if person.id != id]
        if len(kept) == len(self.all):
            return False
        self._save(kept)
        self._events.emit(REVOKED, {"id": id})
        return True

    def revoke_channel(self, channel: str) -> None:
        for person in self.all:
            if person.channel == channel:
                self.revoke(person.id)

    def _unique(self, wanted: str, person: Person | None) -> str:
        """So that two phones can be told apart, and no guest passes for another."""
        taken = [other.name for other in self.all if other is not person]
        name = wanted = text.one_line(wanted, MAX_NAME_BYTES) or "No name"
        number = 1
        while name in taken:
            number += 1
            name = f"{wanted} ({number})"
        return name

    def _require_vacancy(self) -> None:
        if len(self.all) >= MAX_PEOPLE:
            raise SettingError(f"At most {MAX_PEOPLE} can be paired. Remove one first.")

    def _save(self, people: list[Person]) -> None:
        records = [dict(person.describe(), sender=person.sender) for person in people]
        _FILE.save({"people": records, "last_id": self.last_id})
        self.all = people


def new_token() -> str:
    return binascii.hexlify(os.urandom(_TOKEN_BYTES)).decode()


def _hashed(token: str) -> str:
    # A token is random and long, so it needs no salt; and comparing hashes leaks nothing by time.
    return binascii.hexlify(hashlib.sha256(token.encode()).digest()).decode()
