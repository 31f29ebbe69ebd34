"""Ranks skills by the words that they share with a request."""

from memory.search.search import query_terms
from memory.search.terms import terms


def ranked(request: str, described: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Those that share any, best first. A word that few have counts most, as does one of a name."""
    asked = set(query_terms(request))
    shared = [asked.intersection(terms(f"{name} {about}")) for name, about in described]
    weights = {word: 1 / (sum([word in each for each in shared]) or 1) for word in asked}
    scores = []
    for skill, words in zip(described, shared):
        if words:
            counted = list(words) + list(words.intersection(terms(skill[0])))
            scores.append((-sum([weights[word] for word in counted]), skill))
    return [skill for _, skill in sorted(scores)]
