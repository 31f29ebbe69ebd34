"""Reading bytes as text, and folding case."""

import sys


def fold(texts):
    from system.text import lower

    return [lower(text) for text in texts]


def test_case_is_folded_as_unicode_says(micropython):
    letters = [chr(code) for code in range(sys.maxunicode) if chr(code).casefold() != chr(code)]
    letters.remove("İ")
    texts = ["".join(letters), "".join(letters).casefold(), "猫 🐈 x"]
    assert micropython(fold, texts + ["İzmir"]) == [text.casefold() for text in texts] + ["izmir"]


def terms_of(texts):
    from memory.search.terms import terms

    return [terms(text) for text in texts]


def test_a_search_finds_either_case_in_every_alphabet(micropython):
    words = ["Škoda", "Ірина", "Ґанок", "Οδός", "Việt", "Երևան", "Straße", "Ÿves", "Ⰰⰱ", "𞤀𞤣"]
    found = micropython(terms_of, words + [word.upper() for word in words])
    assert found[: len(words)] == found[len(words) :]
    assert [len(each) for each in found] == [1] * len(found)


def decoded(inputs):
    from system.text import decode

    return [decode(bytes.fromhex(data)) for data in inputs]


def test_a_bad_byte_spoils_only_itself(micropython):
    good = "Škoda 猫 🐈 ".encode() * 40
    inputs = [b"", good, good + b"\xff" + good, b"caf\xe9 " + good + b"\xe7", b"\x80" * 600 + good]
    expected = [data.decode(errors="replace") for data in inputs]
    assert micropython(decoded, [data.hex() for data in inputs]) == expected
