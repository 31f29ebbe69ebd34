"""Keeps a number, or "https://", on one line. Twins stand in for the marks that LVGL breaks at."""

import re

# The fonts draw each of these private characters as the mark itself.
TWINS = {",": "\uf8f0", ".": "\uf8f1", ":": "\uf8f2", "-": "\uf8f3"}
_BEFORE_DIGIT = re.compile("[-,.:][0-9]")


def unbreakable(text: str) -> str:
    text = text.replace("://", TWINS[":"] + "//")
    return _BEFORE_DIGIT.sub(lambda found: TWINS[found.group(0)[0]] + found.group(0)[1], text)


def as_written(text: str) -> str:
    for mark, twin in TWINS.items():
        text = text.replace(twin, mark)
    return text
