"""The content of Feishu's messages, both ways."""

from typing import TYPE_CHECKING, Awaitable, Callable

from channels.services.incoming import FILE, PICTURE, VOICE, Attachment
from system import jsontext

if TYPE_CHECKING:
    from channels.services.formatting import Text
    from channels.services.incoming import Download
    from system.shapes import JsonIn

    Locate = Callable[[str], Awaitable[Download]]  # Takes the path of a message's resource.


def post(text: Text) -> JsonIn:
    """Always a post, as an edit cannot change a message's kind."""
    if text.marked and text.is_formatted:
        # Feishu drops what follows a block of code in the same row.
        rows = [[{"tag": "md", "text": _uncalling(part)}] for part in _apart(text.marked)]
    else:
        rows = [[{"tag": "text", "text": _uncalling(text.plain)}]]
    return {"msg_type": "post", "content": jsontext.dumps({"zh_cn": {"content": rows}})}


def read(id: str, content: JsonIn, kind: str, locate: Locate) -> tuple[str, list[Attachment]]:
    """Its words, in which each mention is still a key, and its files."""
    files: list[Attachment] = []

    def attach(what: str, key: str, name: str = "") -> None:
        path = f"{id}/resources/{key}?type=" + ("image" if what == PICTURE else "file")
        files.append(Attachment(what, lambda: locate(path), name))

    lines = [content.get("text") or content.get("title") or ""] * (kind in ("text", "post"))
    if kind == "post":  # As is a message with a list, a link or any styling: lines of runs.
        for runs in content.get("content", ()):
            lines.append("".join([run.get("text") or run.get("user_id", "") for run in runs]))
            for run in runs:
                if run.get("tag") == "img":
                    attach(PICTURE, run["image_key"])
    elif kind == "image":
        attach(PICTURE, content["image_key"])
    elif kind == "audio":
        attach(VOICE, content["file_key"], "voice.ogg")
    elif kind in ("file", "media"):
        attach(FILE, content["file_key"], content.get("file_name", ""))
    return "\n".join(lines).strip(), files


def with_names(words: str, mentions: list[JsonIn], own_key: str = "") -> str:
    """The mention that calls the bot is left out."""
    for mention in sorted(mentions, key=lambda each: -len(each["key"])):
        key = mention["key"]
        if key == own_key and words.startswith(key):
            words = words[len(key) :]
        words = words.replace(key, "@" + mention["name"])
    return words.strip()


def _uncalling(text: str) -> str:
    """A zero-width space keeps <at user_id="all"> from calling a whole group."""
    return text.replace("<at", "<\u200bat")


def _apart(marked: str) -> list[str]:
    parts: list[list[str]] = [[]]
    is_code = False
    for line in marked.split("\n"):
        parts[-1].append(line)
        if line.startswith("```"):
            is_code = not is_code
            parts += [] if is_code else [[]]
    return [part for part in ["\n".join(lines).strip() for lines in parts] if part]
