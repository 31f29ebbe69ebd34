"""The start of a Markdown text without its marks, for a place that shows one line."""

from system.markdown.inline import runs
from system.text import clip

_READ_BYTES = 600


def gist(markdown: str) -> str:
    words = []
    for line in clip(markdown, _READ_BYTES).split("\n"):
        mark, _, rest = line.strip().partition(" ")
        is_marked = mark in ("-", "*", "+", ">") or not mark.strip("#")
        if line.strip(" -*_|:=") and not mark.startswith("```"):
            words.append("".join([run[0] for run in runs((rest if is_marked else line).encode())]))
    return " ".join(words)
