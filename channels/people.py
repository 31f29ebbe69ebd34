"""Who may speak: those whom the owner has paired, by a code on the device's screen."""

import binascii
import hashlib
import os
from typing import TYPE_CHECKING

from agent.caller import GUEST, OWNER, Caller
from channels.events import PAIRED, REVOKED
from system import text
from system.setting import SettingError
from system.stored import SYSTEM, Stored

if TYPE_CHECKING:
    from channels.code import Code
    from channels.events import PersonFacts
    from system.events import Events

MAX_PEOPLE = 32
MAX_NAME_BYTES = 60
_FILE = Stored(SYSTEM + "/paired.json", 1)
_TOKEN_BYTES = 16


class Person:
    """Someone who may speak. `sender` is their id on a chat service, or the hash of their token."""

    def __init__(self, id: int, channel: str, sender: str, name: str, is_owner: bool) -> None:
        self.id = id
        self.channel = channel
        self.sender = sender
        self.name = name
        self.is_owner = is_owner

    @property
    def caller(self) -> Caller:
        return Caller(OWNER if self.is_owner else GUEST, self.channel, person_id=self.id)

    def describe(self) -> PersonFacts:
        role = "owner" if self.is_owner else "guest"
        return {"id": self.id, "channel": self.channel, "name": self.name, "role": role}


class People:
    """All who are paired, and the code for the next."""

    def __init__(self, events: Events) -> None:
        self.code: Code | None = None
        self.invites_owner = False
        self._events = events
        record = _FILE.load()
        self._last_id: int = record.get("last_id", 0)
        self.all = [
            Person(
                each["id"], each["channel"], each["sender"], each["name"], each["role"] == "owner"
            )
            for each in record.get("people", ())
        ]

    def find(self, channel: str, sender: str) -> Person | None:
        for person in self.all:
            if (person.channel, person.sender) == (channel, sender):
                return person
        return None

    def holder_of(self, channel: str, token: str) -> Person | None:
        return self.find(channel, _hashed(token))

    def invite(self, as_owner: bool) -> Code:
        """Takes the place of any earlier code."""
        from channels.code import Code

        self._require_vacancy()
        self.code, self.invites_owner = Code(), as_owner
        return self.code

    def withdraw(self, code: Code) -> None:
        if code is self.code:
            self.code = None

    def redeem(self, typed: str) -> bool:
        return self.code is not None and self.code.redeem(typed)

    def add(self, channel: str, sender: str, name: str, is_owner: bool) -> Person:
        self._require_vacancy()
        self._last_id += 1
        name = text.one_line(name, MAX_NAME_BYTES) or "No name"
        person = Person(self._last_id, channel, sender, name, is_owner)
        others = [each for each in self.all if (each.channel, each.sender) != (channel, sender)]
        self._save(others + [person])
        self._events.emit(PAIRED, {"person": person.describe()})
        return person

    def issue_token(self, channel: str, name: str, is_owner: bool) -> str:
        """Only its hash is kept."""
        token = binascii.hexlify(os.urandom(_TOKEN_BYTES)).decode()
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

    def _require_vacancy(self) -> None:
        if len(self.all) >= MAX_PEOPLE:
            raise SettingError(f"At most {MAX_PEOPLE} can be paired. Remove one first.")

    def _save(self, people: list[Person]) -> None:
        records = [dict(person.describe(), sender=person.sender) for person in people]
        _FILE.save({"people": records, "last_id": self._last_id})
        self.all = people


def _hashed(token: str) -> str:
    # A token is random and long, so it needs no salt; and comparing hashes leaks nothing by time.
    return binascii.hexlify(hashlib.sha256(token.encode()).digest()).decode()
