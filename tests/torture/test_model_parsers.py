"""Whatever a model service or a tool server sends, the next request is one that is accepted."""

import json

from tests.harness.model_rules import check_schema

CALL = {"index": 0, "id": "c1", "function": {"name": "notes", "arguments": '{"action":"list"}'}}
DELTA = {"content": "Hi", "reasoning_details": [{"type": "a", "text": "b"}], "tool_calls": [CALL]}
OPENAI = [
    {"choices": [{"delta": DELTA, "finish_reason": "tool_calls"}]},
    {"choices": [], "usage": {"prompt_tokens": 9, "prompt_tokens_details": {"cached_tokens": 1}}},
]
USE = {"type": "tool_use", "id": "c1", "name": "notes", "input": {}}
ANTHROPIC = [
    {"type": "message_start", "message": {"usage": {"input_tokens": 9}}},
    {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Hi"}},
    {"type": "content_block_start", "index": 1, "content_block": USE},
    {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 2}},
    {"type": "message_stop"},
]
RESPONSES = [
    {"type": "response.output_item.done", "output_index": 0,
     "item": {"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "x"}},
    {"type": "response.output_item.added", "output_index": 1, "item": {"type": "message"}},
    {"type": "response.output_text.delta", "output_index": 1, "delta": "Hé"},
    {"type": "response.output_item.done", "output_index": 2,
     "item": {"type": "function_call", "call_id": "c", "name": "notes", "arguments": "{}"}},
    {"type": "response.completed", "response": {"usage": {"input_tokens": 1}}},
]  # fmt: skip


def test_streamed_replies(fuzz):
    def parse(inputs):
        from agent.providers import anthropic, completion, openai, profiles, responses
        from agent.providers.errors import ModelError
        from agent.providers.reply import StreamError
        from system import jsontext

        class Listener:
            def text(self, piece):
                piece.encode()

            def progress(self):
                pass

        class Service:
            label = "test"
            profile = profiles.GENERIC

        dialects = [openai.OpenAi(profiles.GENERIC, {}), anthropic.Anthropic({})]
        dialects.append(responses.Responses({}))

        def outcome(kind, events):
            service = Service()
            service.dialect = kind
            attempt = completion._Attempt(service, Listener())
            try:
                attempt._take_events([jsontext.dumps(event).encode() for event in events])
                return jsontext.dumps(attempt._draft.reply("test").message)
            except (ModelError, StreamError):
                return None

        def outcomes(stream):
            events = stream.get("events") if isinstance(stream, dict) else None
            events = events if isinstance(events, list) else [stream]
            return [outcome(kind, events) for kind in dialects]

        return [outcomes(jsontext.loads(bytes.fromhex(data))) for data in inputs]

    results = fuzz(parse, {"events": OPENAI}, {"events": ANTHROPIC}, {"events": RESPONSES})
    assert all("notes" in results[index][1][index] for index in (0, 1, 2))
    for data, messages in results:
        for message in map(json.loads, filter(None, messages)):
            assert isinstance(message["content"], str), data
            for call in message.get("tool_calls", ()):
                assert call["id"] and all(isinstance(each, (str, dict)) for each in call.values())


def test_tool_arguments_to_send_back(fuzz):
    def parse(inputs):
        from agent.providers.arguments import valid_arguments
        from system.text import decode

        return [valid_arguments(decode(bytes.fromhex(data))).encode().hex() for data in inputs]

    def refuse(word):
        raise ValueError(word)

    corpus = '{"a":[1,-2.5e3,true,null],"b":{"c":"é\\n\\\\\\ud83d\\ude00"},"d":""}'.encode()
    results = fuzz(parse, corpus)
    assert results[0][1] == corpus.hex()
    for data, digits in results:
        value = json.loads(bytes.fromhex(digits).decode(), parse_constant=refuse)
        assert json.dumps(value, ensure_ascii=False).encode().startswith(b"{"), data


def test_a_tool_servers_schemas(fuzz):
    def clean(inputs):
        from agent.providers import profiles, wire
        from firmware.features.mcp_client import cleaning
        from system import jsontext

        schemas = [jsontext.loads(bytes.fromhex(data)) for data in inputs]
        refused = profiles.profile_named("gemini").refused_keywords
        cleaned = [cleaning.parameters(schema) for schema in schemas]
        return [[jsontext.dumps(each), wire.schema(each, refused)] for each in cleaned]

    properties = {
        "a": {"type": ["string", "null"], "enum": ["x", 1], "format": "date", "default": "x"},
        "b": {"type": "array", "items": {"$ref": "#/$defs/n"}, "description": "B"},
        "c": {"anyOf": [{"const": 1}, {"allOf": [{"$ref": "#"}]}]},
    }
    schema = {"type": "object", "properties": properties, "required": ["a", "b"]}
    schema["$defs"] = {"n": {"type": "integer", "minimum": 0}}
    for _, (cleaned, for_gemini) in fuzz(clean, schema, cost=10):
        check_schema(json.loads(cleaned), "moonshot")
        check_schema(json.loads(for_gemini), "gemini")
