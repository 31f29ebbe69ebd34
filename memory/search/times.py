"""Words of time, in English and Chinese. A question of when is answered by an entry with one."""

from memory.search.terms import terms

_WORDS = """yesterday today tomorrow tonight ago last next week weekend month year recently morning
night monday tuesday wednesday thursday friday saturday sunday summer winter january february march
april june july august september october november december 昨 周 月 年"""
_QUESTIONS = ("when ", "how long ", "what time ", "what day ", "what year ", "which year ")
_QUESTIONS_WITHIN = ("什么时候", "哪天", "几点")
_terms: set[str] = set()


def is_told_by(words: set[str]) -> bool:
    if not _terms:
        _terms.update(terms(_WORDS))
    return not _terms.isdisjoint(words)


def is_asked_by(query: str) -> bool:
    start = query[:80].lower().lstrip()
    return start.startswith(_QUESTIONS) or any(each in start for each in _QUESTIONS_WITHIN)
