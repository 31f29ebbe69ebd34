"""Words for the signs that a speech service would skip or misread."""

_BETWEEN = {
    "*": "times", "×": "times", "÷": "divided by", "=": "equals", "==": "equals",
    "≠": "is not", "!=": "is not", "→": "to", "->": "to",
    ">": "is greater than", "<": "is less than",
    ">=": "is at least", "≥": "is at least", "<=": "is at most", "≤": "is at most",
}  # fmt: skip
_BEFORE_A_NUMBER = (
    (">=", "at least"), ("≥", "at least"), ("<=", "at most"), ("≤", "at most"),
    (">", "more than"), ("<", "less than"), ("~", "about"), ("≈", "about"),
    ("±", "plus or minus"), ("#", "number"), ("−", "minus"),
)  # fmt: skip
_IN_A_NUMBER = (("*", "times"), ("×", "times"), (">", "is greater than"), ("<", "is less than"))
_SIGNS = "*×÷=≠→><≥≤~≈±#−"


def spelled_out(words: list[str]) -> list[str]:
    """Markdown's own marks, such as a leading `>` or `*`, are left for the caller to drop."""
    said = []
    for index, word in enumerate(words):
        if not any(sign in word for sign in _SIGNS):
            said.append(word)
            continue
        following = words[index + 1] if index + 1 < len(words) else ""
        is_sum = index and _is_number(words[index - 1])
        if word in ("~", "≈") and _is_number(following):
            said.append("is about" if is_sum else "about")
        elif word in _BETWEEN and index and following and words[index - 1] != ">":
            said.append(_BETWEEN[word] if is_sum else _BETWEEN[word].replace("is ", ""))
        else:
            said.append(_within(word))
    return said


def _within(word: str) -> str:
    bare = word.lstrip("*_(")
    for sign, meaning in _BEFORE_A_NUMBER:
        if bare.startswith(sign) and _is_number(bare[len(sign) :]) and bare[1:2] != sign:
            return f"{word[: len(word) - len(bare)]}{meaning} {bare[len(sign) :]}"
    for sign, meaning in _IN_A_NUMBER:
        parts = word.split(sign)
        if len(parts) > 1 and all(part and _is_number(part) and "*" not in part for part in parts):
            return f" {meaning} ".join(parts)
    return word


def _is_number(word: str) -> bool:
    return word.lstrip("*_($€£-.")[:1].isdigit()
