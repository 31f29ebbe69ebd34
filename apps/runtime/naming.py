"""The app that a file stands for, whatever a browser or a computer has called it."""

import _appvm

from apps.runtime.app_files import MAIN
from apps.runtime.library import FOLDER, MAX_NAME_CHARS, is_name
from system import files, text
from system.errors import Failure

PACKAGE_ENDINGS = (".tabapp", ".zip")
SOURCE_ENDINGS = (".py", ".py.txt")  # Notepad adds .txt.


def name_of(file_name: str) -> str:
    """A browser's second download, “My App (1).py”, is the app my-app."""
    stem = _stem(file_name)
    before, _, count = stem.rpartition("(")
    is_copy = before and count.endswith(")") and count[:-1].isdigit()
    return _as_name(before if is_copy else stem)


def place_of(path: str, is_folder: bool = False) -> str:
    """Where a path of the apps' folder is kept, so that it is an app.

    A second download keeps its number here, as nobody is asked before it takes its place.
    """
    if files.temporary("") + "/" in path:  # Or a file could join an app after its review.
        raise Failure("forbidden", "That folder holds an app that is being installed.")
    return path if files.exists(path) else _usable(path, is_folder)


def rename_stray(name: str) -> None:
    """One that mpremote, a backup or an earlier release has left. It replaces no other."""
    path = f"{FOLDER}/{name}"
    try:
        place = _usable(path, files.is_folder(path))
    except Failure:  # It is no app.
        return
    if not files.exists(place):
        files.replace(path, place)


def _usable(path: str, is_folder: bool) -> str:
    top, _, inner = path[len(FOLDER) + 1 :].partition("/")
    if top.startswith("."):
        return path
    if inner or is_folder:
        inner = MAIN if _is_source(inner) and name_of(inner) + ".py" == MAIN else inner
        return f"{FOLDER}/{_as_name(top)}/{inner}".rstrip("/")
    if _is_package(top):
        how = "Install it from the Web UI's Apps, or with tabclaw app install."
        raise Failure("is_package", f"{top} is a package, which does nothing in this folder.", how)
    home = f"{FOLDER}/{_as_name(_stem(top))}"
    if _is_source(top) and files.exists(f"{home}/{MAIN}"):
        raise Failure("exists", f"The app in {home} would hide {top}. Rename it, or delete that.")
    if _is_source(top):
        return home + ".py"
    if files.is_folder(home):
        return home
    if "." in top and not top.endswith(files.temporary("")):
        raise Failure("not_an_app", f"{top} is no app, which is a .py file or a folder.")
    return path


def _is_source(file_name: str) -> bool:
    return file_name.lower().endswith(SOURCE_ENDINGS) and "/" not in file_name


def _is_package(file_name: str) -> bool:
    return file_name.lower().endswith(PACKAGE_ENDINGS)


def _stem(file_name: str) -> str:
    for ending in PACKAGE_ENDINGS + SOURCE_ENDINGS:
        if file_name.lower().endswith(ending):
            return file_name[: -len(ending)]
    return file_name


def _as_name(words: str) -> str:
    """Where letters are lost, a hash keeps two names apart."""
    if is_name(words):
        return words
    letters = [text.unaccented(each) for each in text.lower(words)]
    kept = "".join([each if is_name(each) or not each else " " for each in letters])
    name = "-".join(kept.split())
    if name and len(name) <= MAX_NAME_CHARS and max(letters) < "\x80":
        return name
    return f"{name[: MAX_NAME_CHARS - 5] or 'app'}-{_appvm.fnv1a32(words.encode()) & 0xFFFF:04x}"
