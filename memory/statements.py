"""Tells what a user stated from what they asked for. An old request must not read as a new one."""

from system.text import lower

_REQUEST_WORDS = """add append are build calculate can cancel change check close could create delete
did dim do does edit explain fetch find fix give help how install is list make open play put read
remind remove run say schedule search send set show start stop summarise summarize take tell
translate turn use what when where which who why will would write"""
_REQUEST_STARTS = ("帮", "把", "给", "提醒", "打开", "添加", "删除", "设置", "告诉", "写", "做")
_COURTESIES = ("please", "now", "ok", "and", "also", "then", "hi", "hello", "hey")


def statements(message: str) -> str:
    """Its sentences that are neither questions nor, going by their first word, commands."""
    for end in (". ", "! ", "? ", "。", "！", "？"):
        message = message.replace(end, end + "\n")
    requests = _REQUEST_WORDS.split()
    kept = []
    for line in message.split("\n"):
        sentence = line.strip()
        words = lower(sentence).replace(",", " ").replace("'", " ").replace("请", "").split()
        first = next((word for word in words if word not in _COURTESIES), None)
        is_request = not first or first in requests or first.startswith(_REQUEST_STARTS)
        if not is_request and not sentence.endswith(("?", "？", "吗")):
            kept.append(sentence)
    return " ".join(kept)
