"""The shortcut through a stream must never change what is read from it."""

import json
import random

import pytest

PIECES = ["a", "b c", "", "你好", "😀", "한", '"', "\\", '\\"', "\n", '"content":"', "\ud83d", "/"]


def openai_event(chance, piece):
    call = {"index": chance.choice([0, 0, 0, 1]), "function": {"arguments": piece}}
    deltas = [
        {"content": piece},
        {"reasoning_content": piece, "content": ""},
        {"tool_calls": [call]},
        {"content": piece, "reasoning": chance.choice(["", "x"])},
        {"content": piece, "marks": [1]},
        {"content": piece, "other": {"content": "a"}},
        {"unknown": piece},
    ]
    return [{"choices": [{"delta": delta}]} for delta in deltas]


def anthropic_event(chance, piece):
    places = [(0, "thinking"), (0, "signature"), (1, "text"), (2, "partial_json"), (3, "text")]
    return [
        {"type": "content_block_delta", "index": index, "delta": {field: piece}}
        for index, field in places
    ]


STARTS = [
    {"type": "content_block_start", "index": index, "content_block": {"type": kind}}
    for index, kind in enumerate(["thinking", "text", "tool_use", "text"])
]


@pytest.mark.parametrize(
    ("provider", "starts", "shapes"),
    [("generic", [], openai_event), ("anthropic", STARTS, anthropic_event)],
)
def test_it_agrees_with_parsing_every_event(micropython, provider, starts, shapes):
    def read_both_ways(provider, events):
        from agent.providers.service import ModelService

        dialect = ModelService("http://unused.test", provider, "m", "").dialect
        quick, full = dialect.draft(), dialect.draft()
        parsed = []
        parse = quick.parse_event
        quick.parse_event = lambda data: parsed.append(parse(data))
        for event in events:
            quick.take_event(event.encode())
            full.parse_event(event.encode())
        results = [
            (each.new_text(), each.opaque(), [call.arguments.text() for call in each.calls])
            for each in (quick, full)
        ]
        return results, len(parsed)

    chance = random.Random(1)
    events = [json.dumps(start) for start in starts]
    for _ in range(150):
        shape, separators = chance.randrange(35), chance.choice([(",", ":"), (", ", ": ")])
        for piece in chance.choices(PIECES, k=10):
            options = shapes(chance, piece)
            is_ascii = piece == "\ud83d" or chance.random() < 0.5
            event = options[shape % len(options)]
            events.append(json.dumps(event, separators=separators, ensure_ascii=is_ascii))

    (quick, full), parsed = micropython(read_both_ways, provider, events)

    assert quick == full
    assert parsed < 0.8 * len(events)
