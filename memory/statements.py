"""Sentences, and which of them state something. An old request must not read as a new one."""

from system.text import lower

_REQUEST_WORDS = """add append are build calculate can cancel change check close could create delete
did dim do does edit explain fetch find fix forget give help how install is list make open play put
read remind remove run say schedule search send set show start stop summarise summarize take tell
translate turn use what when where which who why will would write"""
_REQUEST_STARTS = ("帮", "把", "给", "提醒", "打开", "添加", "删除", "设置", "告诉", "写", "做")
_COURTESIES = ("please", "now", "ok", "and", "also", "then", "hi", "hello", "hey")
_ENDS = (". ", "! ", "? ", "。", "！", "？", "\n")
_CUT = "\uffff"  # Unicode keeps it from being a character.
_MARKS = "!\"'()*+,-.:;?"  # ASCII, as MicroPython's `strip` goes by bytes.


def sentences(text: str) -> list[str]:
    """Pieces that add up to it. A line's end is a sentence's too."""
    for end in _ENDS:
        text = text.replace(end, end + _CUT)
    return [piece for piece in text.split(_CUT) if piece]


def words(sentence: str) -> str:
    """Whatever its case and punctuation, with a space after each."""
    for end in _ENDS:
        sentence = sentence.replace(end, " ")
    bare = [word.strip(_MARKS) for word in lower(sentence).split()]
    return "".join([word + " " for word in bare if word])


def statements(message: str) -> str:
    """Its sentences that are neither questions nor, by their first word, commands: a line each."""
    requests = _REQUEST_WORDS.split()
    kept = []
    for line in sentences(message):
        sentence = line.strip()
        said = lower(sentence).replace(",", " ").replace("'", " ").replace("请", "").split()
        first = next((word for word in said if word not in _COURTESIES), None)
        is_request = not first or first in requests or first.startswith(_REQUEST_STARTS)
        if not is_request and not sentence.endswith(("?", "？", "吗")):
            kept.append(sentence)
    return "\n".join(kept)
