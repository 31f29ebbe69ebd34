"""Python's `textwrap`. A line is broken only at a space."""


def wrap(
    text: str, width: int = 70, initial_indent: str = "", subsequent_indent: str = ""
) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and len(lines[-1]) + 1 + len(word) <= width:
            lines[-1] += " " + word
        else:
            lines.append((subsequent_indent if lines else initial_indent) + word)
    return lines


def fill(text: str, width: int = 70, **indents: str) -> str:
    return "\n".join(wrap(text, width, **indents))


def indent(text: str, prefix: str) -> str:
    return "\n".join([prefix + line if line.strip() else line for line in text.split("\n")])


def dedent(text: str) -> str:
    lines = [line if line.strip() else "" for line in text.split("\n")]
    margin = min([len(line) - len(line.lstrip()) for line in lines if line] or [0])
    return "\n".join([line[margin:] for line in lines])
