"""Streams that are odd, cut, endless or not streams at all."""

import json
from dataclasses import replace

import pytest

from tests.harness.model_server import call, fail, raw, say, stall
from tests.harness.model_services import event

both_dialects = pytest.mark.parametrize("service", ["generic", "anthropic"])
DONE = b"data: [DONE]\n\n"


def delta(finish=None, **fields):
    return {"choices": [{"delta": fields, "finish_reason": finish}]}


def piece(arguments=None, name=None, **fields):
    return delta(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


def block(index, start, *deltas):
    events = [{"type": "content_block_start", "index": index, "content_block": start}]
    return events + [{"type": "content_block_delta", "index": index, "delta": d} for d in deltas]


@pytest.mark.parametrize(
    "pieces",
    [
        [piece("{", "a", id="1"), piece("}"), piece('{"n":1}', "b", id="2")],
        [piece("{}", "a", id="1", index=0), piece('{"n":1}', "b", id="2", index=0)],
        [piece("", "a", id=""), piece({"n": 1}, "b", id="")],
        [piece("{", "a", index=4), piece('{"n":1}', "b", index=7), piece("}", "a", index=4)],
        [piece("{}", "a", id="1", index=0), piece('{"n":1}', "b", id="1", index=1)],
        [piece("{", "a", id="1", index=0), piece("}", index=1), piece('{"n":1}', "b", index=2)],
        [piece("{", "a", index=0), piece("}", "a", index=1), piece('{"n":1}', "b", index=2)],
        [piece("{", "a", id="1"), piece('{"n":1}', "b", id="2"), piece("}", id="1", index=9)],
        [piece("{", "a", id="1"), piece("}", id="2"), piece('{"n":1}', "b", id="3")],
        [piece("{}", "a", id="1"), piece(id="2", index=1), piece('{"n":1}', "b", index=1)],
        [delta(tool_calls=[{"index": 5}]), piece("{}", "a"), piece('{"n":1}', "b"), piece(id="9")],
    ],
    ids=[
        *("no index", "one index", "no id", "name repeated", "id repeated", "index changes"),
        *("index changes, name repeated", "id over index", "id changes", "id first", "empty"),
    ],
)
def test_calls_are_told_apart_however_they_are_marked(talk, model, pieces):
    model.script(raw(*pieces, delta("stop"), DONE), say("Done"))

    calls = talk(model, steps=2).replies[0]["message"]["tool_calls"]

    assert [(each["name"], each["arguments"]) for each in calls] == [("a", "{}"), ("b", '{"n":1}')]


@pytest.mark.parametrize("size", [1, 3, 100])
def test_thinking_inside_the_answer_is_not_shown_and_goes_back_unchanged(talk, model, size):
    whole = "\n<think>想 a < b</think>\n\n你好 <think>"
    texts = [delta(content=whole[at : at + size]) for at in range(0, len(whole), size)]
    model.script(raw(*texts, piece("{}", "notes", id="1"), delta("stop"), DONE), say("Done"))

    assert talk(model, steps=2).replies[0]["message"]["content"] == "你好 <think>"
    assert model.requests[1]["messages"][2]["content"] == whole


@pytest.mark.parametrize("text", ["<", " <thin", "<thing>", "a <think>b</think>"])
def test_what_only_looks_like_thinking_is_shown(talk, model, text):
    model.script(raw(*[delta(content=each) for each in text], delta("stop"), DONE))

    assert talk(model).message["content"] == text


def test_content_may_come_as_typed_parts(talk, model):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}
    parts = [delta(content=[thinking]), delta(content=[{"type": "text", "text": "H"}])]
    model.script(raw(*parts, delta("stop", content="i"), DONE))

    assert talk(model).message["content"] == "Hi"


def test_fields_never_heard_of_go_back_unchanged(talk, model):
    stream = [
        delta(mood="cal", channel="x", proof={"a": 1}, marks=[1]),
        delta(mood="m", channel="x", proof={"b": [None]}, marks=[2], nothing=None),
        piece("{}", "notes", id="1", index=0, seal={"k": "v"}),
    ]
    model.script(raw(*stream, delta("tool_calls"), DONE), say("Done"))

    talk(model, steps=2)

    echo = model.requests[1]["messages"][2]
    assert echo.pop("tool_calls")[0]["seal"] == {"k": "v"}
    assert echo == {
        "role": "assistant",
        "mood": "calm",
        "channel": "x",
        "proof": {"a": 1, "b": [None]},
        "marks": [1, 2],
    }


def test_thinking_between_other_blocks_keeps_its_place(talk, model_server):
    def thinking(text):
        return {"type": "thinking", "thinking": text, "signature": "signed " + text}

    blocks = [
        thinking(""),
        {"type": "text", "text": "你好"},
        {"type": "tool_use", "id": "a", "name": "notes", "input": {}},
        thinking("again"),
        {"type": "text", "text": "and"},
        {"type": "tool_use", "id": "b", "name": "notes", "input": {"n": 1}, "caller": {"k": 1}},
    ]
    events = [each for index, start in enumerate(blocks) for each in block(index, start)]
    server = model_server("anthropic")
    server.script(
        raw(*events, {"type": "message_delta", "delta": {"stop_reason": "tool_use"}}), say("Done")
    )

    talk(server, steps=2)

    assert server.requests[1]["messages"][1]["content"] == blocks


@both_dialects
@pytest.mark.parametrize("finish", ["length", "filtered"])
def test_calls_in_an_unfinished_reply_are_never_offered(talk, model_server, service, finish):
    server = model_server(service)
    server.script(replace(call("notes").saying("Part"), finish=finish))

    result = talk(server)

    assert result.replies[0]["finish"] == finish
    assert result.message["content"] == "Part" and "tool_calls" not in result.message


@both_dialects
def test_a_stream_that_breaks_starts_over(talk, model_server, service):
    server = model_server(service)
    server.script(call("notes").saying("Doomed").dropped(after=2), say("Whole"))

    result = talk(server)

    assert result.message["content"] == "Whole" and "tool_calls" not in result.message
    assert [each for each in result.heard if each != ["progress"]] == [
        ["text", "Doomed"],
        ["restart"],
        ["waiting", 1, "Connection lost"],
        ["text", "Whole"],
    ]


def test_calls_without_a_finish_are_not_run(talk, model):
    model.script(raw(piece("{}", "notes", id="1"), DONE), raw(delta(content="Text is safe"), DONE))

    assert "tool_calls" not in talk(model).message
    assert len(model.requests) == 2


def test_a_finished_reply_survives_losing_its_tail(talk, model):
    model.script(say("Whole").dropped(after=2))

    assert talk(model).message["content"] == "Whole"


@pytest.mark.parametrize("service", ["openrouter", "anthropic", "gemini"])
def test_an_error_after_status_200_is_an_error(talk, model_server, service):
    server = model_server(service)
    server.script(say("Part of it").failing(fail("overflow")))

    assert talk(server).error["kind"] == "overflow"


@pytest.mark.parametrize("step", [stall(), say("Part of it").stalled()], ids=["mute", "comments"])
def test_only_progress_buys_time(talk, model, step):
    model.script(step)

    result = talk(model, patience_ms=500)

    assert result.error["kind"] == "server" and "did not answer" in result.error["message"]
    assert not result.all("progress")


def test_reasoning_is_progress_not_text(talk, model):
    model.script(say("", reasoning="Hmm"))

    assert talk(model).heard == [["progress"]]


def test_a_character_split_between_chunks(talk, model):
    data = event(delta("stop", content="你😀")) + DONE
    model.script(raw(*[bytes([byte]) for byte in data]))

    assert talk(model).message["content"] == "你😀"


def test_an_emoji_split_between_events(talk, model):
    halves = [event(delta(content=half), "qwen") for half in ("a\ud83d", "\ude00b")]
    model.script(raw(*halves, delta("stop"), DONE))

    assert talk(model).message["content"] == "a\ufffd\ufffdb"


@pytest.mark.parametrize(
    ("service", "body"),
    [
        ("generic", json.dumps({"choices": [{"message": {"content": "Hi"}}]})),
        ("generic", "data: " + json.dumps(delta("stop", content="Hi"))),
        ("anthropic", '{"content":[{"type":"text","text":"Hi"}],"stop_reason":"end_turn"}'),
    ],
)
def test_a_server_that_does_not_stream(talk, model_server, service, body):
    server = model_server(service)
    server.script(raw(b"\n\n" + body.encode(), content_type="application/json"))

    assert talk(server).all("text") == [["Hi"]]


@pytest.mark.parametrize(
    "bad", [b"data: {oops\n\n", b'data: "\xff"\n\n', delta(content=7), {"choices": [3]}], ids=str
)
def test_a_garbled_event_is_not_passed_over(talk, model, bad):
    model.always(raw(delta(content="A"), bad, delta("stop"), DONE))

    assert "could not be read" in talk(model).error["message"]


@pytest.mark.parametrize(
    ("events", "words"),
    [
        ([delta(content="x" * 1000)] * 300, "200000 bytes"),
        ([delta(content="😀" * 1000)] * 51, "200000 bytes"),
        ([delta(content="\x01" * 1000)] * 34, "200000 bytes"),
        ([event(delta(reasoning="x")) * 210_000], "200000 bytes"),
        ([delta(reasoning_details=[{}] * 1000)] * 300, "200000 bytes"),
        ([piece("{}", "notes", index=index) for index in range(70)], "64 tool calls"),
        ([b"data: " + b"x" * 300_000], "event over"),
    ],
    ids=["text", "emoji", "codes", "reasoning", "details", "calls", "event"],
)
def test_a_runaway_reply_is_stopped(talk, model, events, words):
    model.script(raw(*events))

    assert words in talk(model).error["message"]
