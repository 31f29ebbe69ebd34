"""What is said of a reply, however it is cut into tokens."""

import pytest

CASES = [
    ("Hello there! How are you? Fine", ["Hello there!", "How are you?", "Fine"]),
    ("Dr. J. Smith paid $3.50, e.g. today. Yes.", ["Dr. J. Smith paid $3.50, e.g. today.", "Yes."]),
    ("你好。今天很好！真的吗？", ["你好。", "今天很好！", "真的吗？"]),
    ("## Plan\r\n\r\n1. **Mix** it.\n- _Bake_ `now` 🎉\n---\n", ["Plan", "1. Mix it.", "Bake now"]),
    ("Run:\n```py\nx = 1. + y\nprint(x)\n```\nDone.", ["Run:", "Done."]),
    ("See [the guide](https://a.example/x) or http://b.example", ["See the guide or"]),
    ("| Day | High |\n|---|:-:|\n| Mon | -3 |", ["Day High", "Mon -3"]),
    ("2 * 3 = 6, and 5 > 3.", ["2 times 3 equals 6, and 5 is greater than 3."]),
    ("Add ~200 g, or **<5%** of 2*3", ["Add about 200 g, or less than 5% of 2 times 3"]),
    ("> Quote\n* Item ~~1~~ **2**\n# 3", ["Quote", "Item 1 2", "3"]),
    ("Bake approx. 20 min. at most. Go.", ["Bake approx. 20 min. at most.", "Go."]),
    ("Salt, etc. Then no. 5. No. Stop", ["Salt, etc.", "Then no. 5.", "No.", "Stop"]),
    ("… 👍️ 。", []),
    ("word " * 100, ["word " * 79 + "word", "word " * 19 + "word"]),
    ("好" * 140, ["好" * 133, "好" * 7]),
]


def split(texts, piece_chars):
    from firmware.features.voice.sentences import Sentences

    results = []
    for text in texts:
        sentences, found = Sentences(), []
        for start in range(0, len(text), piece_chars):
            sentences.add(text[start : start + piece_chars])
            while sentence := sentences.take(start + piece_chars >= len(text)):
                found.append(sentence)
        results.append(found)
    return results


@pytest.mark.parametrize("piece_chars", [1, 7, 1000])
def test_sentences(micropython, piece_chars):
    assert micropython(split, [text for text, _ in CASES], piece_chars) == [c[1] for c in CASES]
