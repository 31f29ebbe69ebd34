import json

import pytest


def test_foreign_json_is_read_as_cpython_reads_it(micropython):
    def parse(texts):
        from system import jsontext

        return [jsontext.loads(text) for text in texts]

    texts = [
        r'"\ud83d\ude00"',
        r'"\\ud83d \uD55C 한"',
        ' {"a":[1,{"b":null}]} ',
        "0",
        "[" * 32 + "]" * 32,
    ]
    assert micropython(parse, texts) == [json.loads(text) for text in texts]


def test_half_a_surrogate_pair_becomes_a_replacement_mark(micropython):
    def parse():
        from system import jsontext

        texts = (b'"a\\ud83db"', b'"a\\ude00b"', b'"a\xed\xa0\xbdb"')
        return [jsontext.loads(text) for text in texts]

    assert micropython(parse) == ["a\ufffdb"] * 3


def test_no_cut_short_or_overdeep_value_passes(micropython):
    def accepted(texts):
        from system import jsontext

        passed = []
        for text in texts:
            try:
                jsontext.loads(text)
                passed.append(text)
            except ValueError:
                pass
        return passed

    whole = '{"a":[1,{"b":"c"}],"d":{"e":0}}'
    texts = [whole[:end] for end in range(len(whole))] + ["1 2", "{}{}", "[" * 33 + "]" * 33]
    assert micropython(accepted, texts) == []


def test_equal_values_give_equal_text_and_nan_is_refused(micropython):
    def dump():
        from system import jsontext

        try:
            jsontext.dumps([float("nan")])
        except ValueError:
            return jsontext.dumps({"b": [True, None, 0.5], "a": "é\n"})

    assert micropython(dump) == '{"a":"é\\n","b":[true,null,0.5]}'


@pytest.mark.simulator_only  # Stock MicroPython's floats are doubles.
def test_a_number_too_large_for_the_device_can_be_written_back(micropython):
    def again():
        from system import jsontext

        return jsontext.dumps(jsontext.loads("[1e300,-1e300]"))

    assert micropython(again) == "[3.4e38,-3.4e38]"


def test_json_up_to_each_limit_is_read_and_past_it_is_refused(micropython):
    def outcomes():
        from system import jsontext

        def outcome(text):
            try:
                return len(jsontext.dumps(jsontext.loads(text))) == len(text)
            except ValueError as error:
                return str(error)

        def listing(item, count):
            return "[" + ",".join([item] * count) + "]"

        texts = (
            lambda more: listing("1", 19_900 + 200 * more),
            lambda more: listing('{"k":"\\\\\\""}', 6666 + more),
            lambda more: listing("7" * 1000, 4 + more),
            lambda more: '"' + "😀" * (65_536 + more) + '"',
        )
        looks_large = listing('"' + "7" * 5000 + '\\",[1' * 5000 + '"', 4)
        lax = "[" + "1 " * 90_000 + "]"
        pairs = [[outcome(text(more)) for more in (0, 1)] for text in texts]
        return pairs, outcome(looks_large), outcome(lax)

    too_many = "it has more than 20000 values"
    assert micropython(outcomes) == [
        [
            [True, too_many],
            [True, too_many],
            [True, "its long numbers have more than 4300 digits"],
            [True, "it has a string of more than 262144 bytes"],
        ],
        True,
        too_many,
    ]


def test_a_string_is_never_shortened_inside_a_character_or_an_escape(micropython):
    def shorten(text):
        from system import jsontext

        return [jsontext.shortened(text.encode(), size, "…").decode() for size in range(8, 60)]

    whole = 'a"\\\\\x01😀\n\\é\\"' * 9
    for text in micropython(shorten, json.dumps({"k": whole, "n": [1, "b"]}, ensure_ascii=False)):
        value = json.loads(text)
        assert value["n"] == [1, "b"] and value["k"].endswith("…")
        assert whole.startswith(value["k"][:-1])


def test_text_is_written_as_cpython_writes_it(micropython):
    def write(texts):
        import json

        return [json.dumps(text) for text in texts]

    controls = "".join(chr(code) for code in range(128) if chr(code) not in "\b\f")
    texts = ["", '"', "plain", '\\"a\n\nb\\', "é温😀\t" * 500, controls]
    assert micropython(write, texts) == [json.dumps(text, ensure_ascii=False) for text in texts]
