"""`str.format`, for the two forms that MicroPython's lacks: a date's, and a float's commas."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def filled(template: str, values: Any, following: Any, named: dict[str, Any]) -> str:
    """`following` gives the values one after the other."""
    text = ""
    while "{" in template:
        before, _, template = template.partition("{")
        text += before.replace("}}", "}")
        if template.startswith("{"):
            text, template = text + "{", template[1:]
            continue
        end = template.index("}")
        while template[:end].count("{") > template[:end].count("}"):
            end = template.index("}", end + 1)
        head, _, spec = template[:end].partition(":")
        key, _, conversion = head.partition("!")
        value = values[int(key)] if key.isdigit() else named[key] if key else next(following)
        value = {"r": repr, "s": str}[conversion](value) if conversion else value
        text += formatted(value, filled(spec, values, following, named))
        template = template[end + 1 :]
    return text + template.replace("}}", "}")


def formatted(value: Any, spec: str = "") -> str:
    if spec and hasattr(value, "strftime"):
        return str(value.strftime(spec))
    layout, has_commas, precision = spec.partition(",.")
    if not has_commas:
        return str.format("{:" + spec + "}", value)
    start = layout.rstrip("0123456789")
    fill, sign = (start[:-1], start[-1]) if start.endswith(("+", "-", " ")) else (start, "")
    text = str.format("{:" + sign + "." + precision + "}", value)
    first = len(text) - len(text.lstrip("+- "))
    for at in range(len(text) - len(text[first:].lstrip("0123456789")) - 3, first, -3):
        text = text[:at] + "," + text[at:]
    return str.format("{:" + (fill or ">") + layout[len(start) :] + "}", text)
