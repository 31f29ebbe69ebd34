"""All skills: those built in, and the owner's folders under /flash/skills.

Such a folder of a large skill has only SKILL.md and a mark, which says that its files are on the
card. They take turns between two folders there, as FAT cannot rename one safely.
"""

import os
from typing import TYPE_CHECKING, Iterator

from firmware.features.skills import builtin
from firmware.features.skills.skill import (
    DOCUMENT,
    MAX_DOCUMENT_BYTES,
    ORIGIN,
    Skill,
    checked_name,
    is_name,
    parse,
)
from system import files, folders
from system.card import SKILLS
from system.errors import Failure
from system.ordering import ascending

if TYPE_CHECKING:
    from system.card import Card

FOLDER = "/flash/skills"
DRAFT = FOLDER + "/.draft"  # Where a skill is put together, before it takes its place.
SCRIPT = "scripts/main.py"
MAX_SKILLS = 50
FORMAT = 1  # Of ORIGIN.
_MARK = ".on-card"
_TURNS = ("", ".2")  # Each ends the name of a mark, and of its folder on the card.
_NEW = FOLDER + "/.new"  # As DRAFT, which an install may be using meanwhile.
_DELETED = FOLDER + "/.deleted"
_REPLACED = FOLDER + "/.replaced"  # Holds the old folder for the moment of a swap.


class Skills:
    """The library. A skill is known by its folder's name, in any letter case."""

    def __init__(self, card: Card) -> None:
        self.card = card
        self._catalogue: list[tuple[str, str]] | None = None
        _finish_swap()

    def notice(self, path: str, only_grew: bool) -> None:
        if path.startswith(FOLDER + "/"):
            self._catalogue = None

    def catalogue(self) -> list[tuple[str, str]]:
        """The name and description of each of the owner's skills that loads."""
        if self._catalogue is None:
            loaded = [skill for _, skill in self.owners() if isinstance(skill, Skill)]
            self._catalogue = [(skill.name, skill.description) for skill in loaded]
        return self._catalogue

    def owners(self) -> Iterator[tuple[str, Skill | str]]:
        """Each folder's name, with its skill or else the reason why it does not load."""
        for name in _folders():
            try:
                yield name, _load(name)
            except ValueError as error:
                yield name, str(error)

    def get(self, name: str) -> Skill:
        if name.lower() in builtin.NAMES:
            return Skill(name.lower(), "", builtin.document(name.lower()))
        try:
            return _load(self._existing(name))
        except ValueError as error:
            raise Failure("broken", f"{name} does not load, as {error}.")

    def files(self, skill: Skill) -> list[str]:
        """Each that is not hidden, by its path in the skill's folder."""
        if not skill.is_on_card:
            return _contents(skill.folder) if skill.folder else []
        with self.card:
            if not files.exists(skill.folder):
                advice = "Insert that one, or install the skill again."
                raise Failure("other_card", "its files are on another SD card.", advice)
            return _contents(skill.folder)

    def scripts(self, name: str) -> dict[str, str]:
        """Why each could not run when it was installed, which is empty for one that could."""
        try:
            record = files.load_record(f"{FOLDER}/{name}/{ORIGIN}", FORMAT) or {}
        except files.FormatError:
            return {}
        scripts = record.get("scripts")
        pairs = scripts.items() if isinstance(scripts, dict) else ()
        return {path: reason for path, reason in pairs if isinstance(reason, str)}

    def has_own(self, name: str) -> bool:
        return _find(name) is not None

    def check_room_for(self, name: str) -> None:
        if checked_name(name).lower() in builtin.NAMES:
            raise Failure("read_only", f"{name} is built in. Choose another name.")
        if not self.has_own(name) and len(_folders()) >= MAX_SKILLS:
            raise Failure("too_many", f"there are {MAX_SKILLS} skills. Delete one first.")

    def save(self, name: str, document: bytes, script: bytes | None) -> None:
        """Whatever else is in its folder stays."""
        self.check_room_for(name)
        _check(document)
        old = _find(name)
        folder = f"{FOLDER}/{old}" if old else _NEW
        files.remove_tree(_NEW)
        files.make_folders(folder)
        if script is not None and old and (on_card := _card_folder(old)):
            with self.card:
                _save_script(on_card, script)
        elif script is not None:
            _save_script(folder, script)
        files.write_atomic(_document_in(folder) or f"{folder}/{DOCUMENT}", document)
        if not old:
            files.replace(_NEW, f"{FOLDER}/{name}")

    async def draft_on_card(self, name: str) -> str:
        """An empty folder for the files of DRAFT."""
        await self.tidy_card(name)
        turn = _TURNS[_card_folder(_find(name) or name).lower() == f"{SKILLS}/{name}".lower()]
        files.write_atomic(f"{DRAFT}/{_MARK}{turn}", b"")
        files.make_folders(f"{SKILLS}/{name}{turn}")
        return f"{SKILLS}/{name}{turn}"

    async def tidy_card(self, name: str) -> None:
        """Removes what the card has of an earlier or a failed install."""
        if not is_name(name) or self.card.state != "ready":
            return
        kept = _card_folder(_find(name) or name).lower()
        try:
            for folder in [f"{SKILLS}/{name}{turn}" for turn in _TURNS]:
                if folder.lower() != kept and files.exists(folder):
                    await folders.remove_slowly(folder)
        except OSError:  # The card was pulled. The next install of that name tries again.
            self.card.check()

    def adopt_draft(self, name: str) -> None:
        """Makes DRAFT the skill. After a power cut, there is the old one or the new one."""
        self.check_room_for(name)
        draft()  # Raises if it is broken.
        if old := _find(name):
            files.make_folders(_REPLACED)
            os.rename(f"{FOLDER}/{old}", f"{_REPLACED}/{old}")
        try:
            files.replace(DRAFT, f"{FOLDER}/{old or name}")
        finally:
            _finish_swap()

    async def delete(self, name: str) -> str:
        if name.lower() in builtin.NAMES and not self.has_own(name):
            raise Failure("read_only", f"{name} is built in, and cannot be deleted.")
        name = self._existing(name)
        files.remove_tree(_DELETED)
        os.rename(f"{FOLDER}/{name}", _DELETED)  # So that it goes all at once.
        files.remove_tree(_DELETED)
        self._catalogue = None
        await self.tidy_card(name)
        return name

    def _existing(self, name: str) -> str:
        found = _find(name)
        if found is None:
            raise Failure("not_found", "there is no such skill. Call skill_list.")
        return found


def draft() -> Skill:
    """Named as its frontmatter calls it, if a folder can be called that."""
    try:
        skill = Skill("", DRAFT, _read(DRAFT))
    except ValueError as error:
        raise _broken(error)
    name = "-".join(skill.title.split())
    skill.name = name if is_name(name) else ""
    return skill


def _contents(folder: str) -> list[str]:
    return ascending(path for path, _ in folders.walk(folder))


def _card_folder(name: str) -> str:
    """Empty if that skill is all on the flash."""
    marked = [turn for turn in _TURNS if files.exists(f"{FOLDER}/{name}/{_MARK}{turn}")]
    return f"{SKILLS}/{name}{marked[0]}" if marked else ""


def _save_script(folder: str, script: bytes) -> None:
    files.make_folders(folder + "/scripts")
    files.write_atomic(f"{folder}/{SCRIPT}", script)


def _finish_swap() -> None:
    for name in files.names(_REPLACED) if files.is_folder(_REPLACED) else ():
        if not files.exists(f"{FOLDER}/{name}"):
            os.rename(f"{_REPLACED}/{name}", f"{FOLDER}/{name}")
    for leftover in (_REPLACED, DRAFT, _NEW, _DELETED):
        files.remove_tree(leftover)


def _folders() -> list[str]:
    names = files.names(FOLDER) if files.is_folder(FOLDER) else []
    return [name for name in names if not name.startswith(".")]


def _find(name: str) -> str | None:
    names = _folders()
    alike = [each for each in names if each.lower() == name.lower()]
    return name if name in names else alike[0] if alike else None


def _document_in(folder: str) -> str | None:
    names = [name for name in files.names(folder) if name.lower() == DOCUMENT.lower()]
    return f"{folder}/{names[0]}" if names else None


def _read(folder: str) -> bytes:
    path = _document_in(folder)
    if path is None or files.is_folder(path):
        raise ValueError(f"it has no {DOCUMENT}")
    with open(path, "rb") as file:
        return file.read(min(files.size(path) or 0, MAX_DOCUMENT_BYTES + 1))


def _load(name: str) -> Skill:
    folder = f"{FOLDER}/{name}"
    if not files.is_folder(folder):
        raise ValueError(f"it is a file, and a skill is a folder with a {DOCUMENT}")
    if not is_name(name):
        raise ValueError("its folder's name is not just letters a to z, digits, _ and -")
    if name.lower() in builtin.NAMES:
        raise ValueError("a built-in skill has its name")
    return Skill(name, _card_folder(name) or folder, _read(folder))


def _check(document: bytes) -> None:
    try:
        parse(document)
    except ValueError as error:
        raise _broken(error)


def _broken(error: ValueError) -> Failure:
    return Failure("broken", f"{error}. Nothing changed.")
