"""Which files on the card are documents."""

from typing import TYPE_CHECKING, Iterator

from system.card import AGENT, ROOT
from system.card_paths import DOCUMENT_EXTENSIONS, FOREIGN_EXTENSIONS, extension

if TYPE_CHECKING:
    from system.card import Card

INDEX = ROOT + "/tabclaw-index"  # Outside what a backup holds, as it can be made again.
OUTSIDE = "a document"  # As a source of outside text.
_MAX_DEPTH = 8
_LOGS = AGENT + "/logs/"
_EXTENSIONS = DOCUMENT_EXTENSIONS + FOREIGN_EXTENSIONS


def is_covered(path: str) -> bool:
    """Not the logs, what is hidden, or the lock file that Word leaves."""
    path = path.lower() + "/"
    is_ours = path.startswith(AGENT + "/") and not path.startswith(_LOGS)
    return is_ours and "/." not in path and "/~$" not in path


def is_document(path: str) -> bool:
    return extension(path) in _EXTENSIONS and is_covered(path)


def walk(card: Card, folder: str = AGENT) -> Iterator[str]:
    """Each document's path, and "" for every other entry, so that the caller can pace itself."""
    for name, is_folder, _ in card.entries(folder):
        path = folder + "/" + name
        yield path if not is_folder and is_document(path) else ""
        if is_folder and is_covered(path) and path.count("/") < _MAX_DEPTH + 2:
            yield from walk(card, path)
