"""Turns a name from a person or a model into a path that stays inside one folder of the card."""

from system.errors import HardwareError
from system.text import strict_utf8

TEXT_EXTENSIONS = ("txt", "md", "json", "csv")
DOCUMENT_EXTENSIONS = ("txt", "md", "markdown", "html", "htm", "docx", "pdf")
# Documents too, to their owner, who is told why they cannot be read.
FOREIGN_EXTENSIONS = ("doc", "rtf", "odt", "pages", "epub", "pptx", "xlsx")
PDF_TEXT = ".txt"  # The text of manual.pdf is in manual.pdf.txt.


def extension(path: str) -> str:
    return path.rpartition(".")[2].lower()


def resolve(root: str, path: str, extensions: tuple[str, ...] = ()) -> str:
    """`path` is relative to `root`, or absolute and inside it. "" is the root."""
    import _paths  # Here, so that a card mounts on a MicroPython without our C modules.

    if strict_utf8(path) != path.encode():
        raise HardwareError("bad_path", "A name must be valid Unicode.")
    try:
        relative = _paths.within(root, path)
    except ValueError as error:
        raise HardwareError("bad_path", str(error))
    if extensions and not any(relative.lower().endswith("." + each) for each in extensions):
        raise HardwareError("bad_path", "The name must end in ." + ", .".join(extensions) + ".")
    return root + "/" + relative if relative else root
