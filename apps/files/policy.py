"""What a person may see and change on the card, beyond the rules for any path."""

from system import card_paths
from system.card import AGENT, MEDIA
from system.errors import HardwareError

# What computers leave on a card. Names that start with a dot are hidden too.
SYSTEM_NAMES = ("system volume information", "$recycle.bin", "lost.dir", "thumbs.db", "desktop.ini")


def may_change(path: str) -> bool:
    """Only what lies inside the two roots. Camera, Recorder and the agent rely on the roots."""
    return path.lower().startswith((MEDIA + "/", AGENT + "/"))


def child(folder: str, name: str) -> str:
    """The path of `name` in `folder`, unless the name would lead elsewhere or out of sight."""
    if "/" in name:
        raise HardwareError("bad_path", "A name cannot hold a slash.")
    if name.lower() in SYSTEM_NAMES:
        raise HardwareError("bad_path", "Computers keep that name for their own files.")
    if name in ("", "."):
        raise HardwareError("bad_path", "Type a name.")
    if name.startswith("."):
        raise HardwareError("bad_path", "A name cannot start with a dot, which would hide it.")
    return card_paths.resolve(folder, name)


def split(name: str) -> tuple[str, str]:
    """A file's base name, and its ending with the dot."""
    base, dot, ending = name.rpartition(".")
    return (base, dot + ending) if base else (name, "")
