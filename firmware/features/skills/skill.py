"""One skill, as its SKILL.md describes it."""

from typing import TYPE_CHECKING

from firmware.features.skills import frontmatter
from system import files, text
from system.errors import Failure

if TYPE_CHECKING:
    from system.shapes import JsonIn

DOCUMENT = "SKILL.md"
MAX_DOCUMENT_BYTES = 64 * 1024
MAX_NAME_BYTES = 64
MAX_DESCRIPTION_BYTES = 1024
MAX_GROUPS = 8
_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyz0123456789_-"


class Skill:
    """A parsed skill, or else ValueError with what is broken. A built-in one has no `folder`."""

    def __init__(self, name: str, folder: str, document: bytes) -> None:
        fields, body = parse(document)
        self.name = name
        self.folder = folder
        self.body = body.replace("{CUR_SKILL_DIR}", folder).replace("{baseDir}", folder)
        self.groups: list[str] = fields["cap_groups"][:MAX_GROUPS] if fields else []
        description = fields["description"] if fields else body.partition("\n")[0].lstrip("# ")
        self.description = text.one_line(description, MAX_DESCRIPTION_BYTES)


def parse(document: bytes) -> tuple[JsonIn | None, str]:
    if len(document) > MAX_DOCUMENT_BYTES:
        raise ValueError(f"its {DOCUMENT} is over {MAX_DOCUMENT_BYTES} bytes")
    fields, body = frontmatter.split(decode(document))
    if fields is None and not body:
        raise ValueError(f"its {DOCUMENT} is empty")
    for key in ("name", "description"):
        if fields and not (isinstance(fields.get(key), str) and fields[key].strip()):
            raise ValueError(f"its frontmatter has no {key}")
    return fields, body


def decode(data: bytes) -> str:
    try:
        return files.plain_lines(data).decode()
    except UnicodeError:
        raise ValueError("it is not saved as UTF-8")


def is_name(name: str) -> bool:
    return 0 < len(name) <= MAX_NAME_BYTES and not name.lower().encode().strip(_NAME_BYTES)


def checked_name(name: str) -> str:
    if not is_name(name):
        raise Failure(
            "bad_name", f"a skill's name has 1 to {MAX_NAME_BYTES} letters a to z, digits, _ and -."
        )
    return name
