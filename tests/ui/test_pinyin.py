"""From letters to Chinese, without a screen."""

import random
import string

import pytest

from tabclaw.generate import fonts

SENTENCES = {
    "nihao": "你好",
    "jintiantianqizenmeyang": "今天天气怎么样",
    "tixingwomainiunai": "提醒我买牛奶",
    "wobuzhidao": "我不知道",
    "xiexienidebangzhu": "谢谢你的帮助",
    "keneng": "可能",  # Not ken eng.
    "wanan": "晚安",  # Not wa nan.
    "nver": "女儿",
    "celve": "策略",
    "celue": "策略",
    "wom": "我们",
    "nh": "你好",
    "zhongguor": "中国人",
}


def candidates(spellings):
    from ui.pinyin import dictionary
    from ui.pinyin.converter import Converter

    converter = Converter()
    return [
        [(dictionary.text(readings), used) for readings, used in converter.candidates(letters)]
        for letters in spellings
    ]


def test_the_first_candidate_is_the_everyday_sentence(micropython):
    firsts = [found[0][0] for found in micropython(candidates, list(SENTENCES))]
    assert firsts == list(SENTENCES.values())


def test_words_come_before_their_first_character_and_common_before_rare(micropython):
    shijian, xian, de, english = micropython(candidates, ["shijianbiao", "xian", "de", "iphone"])
    assert shijian.index(["时间", 7]) < shijian.index(["事件", 7]) < shijian.index(["是", 3])
    assert ["西安", 4] in xian and ["先", 4] in xian and ["西", 2] in xian
    assert [text for text, _ in de[:2]] == ["的", "得"]
    assert english == []


def test_it_offers_every_character_of_the_font_and_no_other(micropython):
    def offered():
        from pinyin_tables import SYLLABLES

        from ui.pinyin import dictionary
        from ui.pinyin.converter import Converter

        found = [Converter().candidates(each) for each in SYLLABLES.decode().split()]
        return "".join(dictionary.text(readings) for each in found for readings, _ in each)

    assert set(micropython(offered)) == set(fonts.common_chinese())


@pytest.mark.simulator_only  # Stock MicroPython has it as a file, and not frozen.
def test_the_dictionary_is_small_and_stays_in_flash(micropython):
    def sizes():
        import gc

        gc.collect()
        before = gc.mem_alloc()
        from pinyin_tables import SYLLABLES, TABLES

        gc.collect()
        return gc.mem_alloc() - before, len(SYLLABLES) + sum(len(a) + len(b) for a, b in TABLES)

    heap, flash = micropython(sizes)
    assert heap < 1024 and flash < 65_000


def test_any_letters_give_candidates_that_use_some_of_them(micropython):
    rolls = random.Random(1)
    alphabets = string.ascii_lowercase, "aeinghzs"
    typed = ["".join(rolls.choices(alphabets[n % 2], k=1 + n % 40)) for n in range(80)]
    for letters, found in zip(typed, micropython(candidates, typed)):
        assert all(0 < len(text) <= used <= len(letters) for text, used in found)
