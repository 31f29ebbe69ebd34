"""One skill, as its SKILL.md describes it."""

from typing import TYPE_CHECKING

from firmware.features.skills import frontmatter
from system import files, jsontext, text
from system.card import SKILLS
from system.errors import Failure

if TYPE_CHECKING:
    from system.shapes import JsonIn

DOCUMENT = "SKILL.md"
ORIGIN = ".skill-origin.json"
MAX_DOCUMENT_BYTES = 128 * 1024
MAX_NAME_BYTES = 64
MAX_DESCRIPTION_BYTES = 1024
MAX_GROUPS = 8
GITHUB_POINTER = "public-github"  # Marks what ClawHub sends for a skill that GitHub keeps.
_MAX_LEADING_COMMENTS = 8
_PAGE_TAGS = ("!doctype", "?xml", "html", "head", "body", "meta", "title", "script")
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
        self.title: str = fields["name"] if fields else ""
        self._head: str = fields["head"] if fields else ""

    @property
    def is_on_card(self) -> bool:
        return self.folder.startswith(SKILLS)

    def needs(self) -> str:
        """The programs, variables and systems that it asks for, in words. Empty if none."""
        from firmware.features.skills.needs import described

        return described(self._head)


def lacking(skill: Skill) -> dict[str, object]:
    """The member that tells a model of its needs, if it has any."""
    needs = skill.needs()
    return {"device_lacks": needs} if needs else {}


def parse(document: bytes) -> tuple[JsonIn | None, str]:
    if len(document) > MAX_DOCUMENT_BYTES:
        raise ValueError(f"its {DOCUMENT} is over {MAX_DOCUMENT_BYTES} bytes")
    fields, body = frontmatter.split(decode(document))
    if fields is None and not body:
        raise ValueError(f"its {DOCUMENT} is empty")
    if fields is None and (other := _other_kind(body)):
        raise ValueError(f"its {DOCUMENT} is {other}")
    for key in ("name", "description"):
        if fields and not (isinstance(fields.get(key), str) and fields[key].strip()):
            raise ValueError(f"its frontmatter has no {key}")
    return fields, body


def _other_kind(body: str) -> str:
    """What it is, if not instructions. Markdown too may open with a bracket, a comment or a tag."""
    start = "".join(text.clip(body, 256).split())
    if start.startswith('{"') and f'"sourceRef":"{GITHUB_POINTER}"' in start:
        return "only a pointer to GitHub; install it again from the registry"
    if start.startswith(('{"', '[{"')) or (start[0] in "[{" and _is_json(body)):
        return "JSON, not instructions"
    for _ in range(_MAX_LEADING_COMMENTS):
        if body.startswith("<!--"):
            body = body.partition("-->")[2].lstrip()
    words = body[1:16].lower().replace(">", " ").split()
    is_page = body.startswith("<") and words and words[0] in _PAGE_TAGS
    return "a web page, not instructions" if is_page else ""


def _is_json(body: str) -> bool:
    try:
        jsontext.loads(body)
    except ValueError:
        return False
    return True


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
