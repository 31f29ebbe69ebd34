"""All skills: those built in, and the owner's folders under /flash/skills."""

import os
from typing import Iterator

from firmware.features.skills import builtin
from firmware.features.skills.skill import (
    DOCUMENT,
    MAX_DOCUMENT_BYTES,
    Skill,
    checked_name,
    is_name,
    parse,
)
from system import files
from system.errors import Failure

FOLDER = "/flash/skills"
DRAFT = FOLDER + "/.draft"  # Where a skill is put together, before it takes its place.
SCRIPT = "scripts/main.py"
MAX_SKILLS = 50
_NEW = FOLDER + "/.new"  # As DRAFT, which an install may be using meanwhile.
_DELETED = FOLDER + "/.deleted"
_REPLACED = FOLDER + "/.replaced"  # Holds the old folder for the moment of a swap.


class Skills:
    """The library. A skill is known by its folder's name, in any letter case."""

    def __init__(self) -> None:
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
        files.make_folders(folder if script is None else folder + "/scripts")
        if script is not None:
            files.write_atomic(f"{folder}/{SCRIPT}", script)
        files.write_atomic(_document_in(folder) or f"{folder}/{DOCUMENT}", document)
        if not old:
            files.replace(_NEW, f"{FOLDER}/{name}")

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

    def delete(self, name: str) -> str:
        if name.lower() in builtin.NAMES and not self.has_own(name):
            raise Failure("read_only", f"{name} is built in, and cannot be deleted.")
        name = self._existing(name)
        files.remove_tree(_DELETED)
        os.rename(f"{FOLDER}/{name}", _DELETED)  # So that it goes all at once.
        files.remove_tree(_DELETED)
        self._catalogue = None
        return name

    def _existing(self, name: str) -> str:
        found = _find(name)
        if found is None:
            raise Failure("not_found", "there is no such skill. Call skill_list.")
        return found


def contents(folder: str) -> list[str]:
    """Every file under it that is not hidden, by its path from there."""
    found = []
    for name in files.names(folder):
        if files.is_folder(f"{folder}/{name}"):
            found += [f"{name}/{inner}" for inner in contents(f"{folder}/{name}")]
        elif not name.startswith("."):
            found.append(name)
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
    folders = _folders()
    alike = [folder for folder in folders if folder.lower() == name.lower()]
    return name if name in folders else alike[0] if alike else None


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
    return Skill(name, folder, _read(folder))


def _check(document: bytes) -> None:
    try:
        parse(document)
    except ValueError as error:
        raise _broken(error)


def _broken(error: ValueError) -> Failure:
    return Failure("broken", f"{error}. Nothing changed.")
