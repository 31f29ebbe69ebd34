"""Anthropic's Messages API."""

from typing import TYPE_CHECKING

from agent.providers import wire
from agent.providers.reply import (
    PART_BYTES,
    Draft,
    DraftCall,
    Rope,
    StreamError,
    count,
    string,
    weight,
)
from agent.providers.wire import members, quote, quote_filled
from system import jsontext

if TYPE_CHECKING:
    from agent.messages import ToolSpec
    from system.shapes import JsonIn

_FINISHES = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "filtered",
}
_BINDING_BETA = "thinking-binding-controls-2026-08-01"
_PROMPT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_CALL_FIELDS = ("type", "id", "name", "input")


class Anthropic:
    """The dialect. Each method gives the request's next stretch, after the role `previous`.

    All the results of one step share a user message, so a result leaves that message open.
    """

    ENDPOINT = "/messages"

    def __init__(self, options: dict[str, object]) -> None:
        self._options = options

    def headers(self, key: str) -> dict[str, str]:
        headers = {"Content-Type": "application/json", "anthropic-version": "2023-06-01"}
        if key:
            headers["x-api-key"] = key
        if "thinking" in self._options:
            headers["anthropic-beta"] = _BINDING_BETA
        return headers

    def opening(self, model: str, cap: int, system: str, tools: list[ToolSpec]) -> str:
        parts = [
            '{"model":' + quote(model),
            f',"stream":true,"max_tokens":{cap}',
            ',"cache_control":{"type":"ephemeral"}',
            members(self._options),
        ]
        if tools:
            parts.append(',"tools":[' + ",".join([self._tool(tool) for tool in tools]) + "]")
        if system.strip():
            parts.append(',"system":' + quote(system))
        parts.append(',"messages":[')
        return "".join(parts)

    def user(self, content: str, previous: str) -> str:
        return _after(previous) + '{"role":"user","content":' + quote_filled(content) + "}"

    def assistant(
        self, content: str, calls: list[wire.PastCall], opaque: JsonIn, previous: str
    ) -> str:
        """`opaque["blocks"]` is the reply's layout: see `_MessagesDraft.opaque`."""
        blocks = wire.laid_out(opaque.get("blocks", []), content, calls, _text, _call)
        return _after(previous) + '{"role":"assistant","content":[' + blocks + "]}"

    def result(self, call_id: str, content: str, is_error: bool, previous: str) -> str:
        parts = [
            "," if previous == "tool" else ',{"role":"user","content":[',
            '{"type":"tool_result","tool_use_id":' + quote(call_id) + ',"content":',
            quote_filled(content),
            ',"is_error":true}' if is_error else "}",
        ]
        return "".join(parts)

    def photo(self, previous: str, media_type: str) -> tuple[str, str, str]:
        """What goes before and after a photo's base64, and the role. It joins the open results."""
        start = "," if previous == "tool" else ',{"role":"user","content":['
        source = '"source":{"type":"base64","media_type":"' + media_type + '","data":"'
        return start + '{"type":"image",' + source, '"}}', "tool"

    def closing(self, previous: str) -> bytes:
        return b"]}]}" if previous == "tool" else b"]}"

    def draft(self) -> Draft:
        return _MessagesDraft()

    def _tool(self, tool: ToolSpec) -> str:
        name, description = quote(tool["name"]), quote(tool["description"])
        schema = jsontext.dumps(tool["parameters"])
        return "{" + f'"name":{name},"description":{description},"input_schema":{schema}' + "}"


def _after(previous: str) -> str:
    return "]}," if previous == "tool" else "" if previous in ("", "system") else ","


def _text(text: str, marker: JsonIn) -> str:
    return '{"type":"text","text":' + quote_filled(text) + "}"


def _call(call: wire.PastCall) -> str:
    start = '{"type":"tool_use","id":' + quote(call.id) + ',"name":' + quote(call.name)
    return start + ',"input":' + call.arguments + members(call.opaque) + "}"


class _Block:
    def __init__(self, start: JsonIn) -> None:
        self.start = start
        self.kind = string(start["type"])
        self.length = 0  # Of a text block, in characters.
        self.call: DraftCall | None = None
        self.strings: dict[str, Rope] = {}


class _MessagesDraft(Draft):
    def __init__(self) -> None:
        super().__init__()
        self._blocks: dict[int, _Block] = {}
        self._counts: dict[str, int] = {}

    def parse_event(self, data: bytes) -> None:
        event = jsontext.loads(data) if data else {}
        kind = event.get("type")
        if kind == "content_block_delta":
            self._take_delta(self._blocks[event["index"]], event["delta"])
        elif kind == "content_block_start":
            self._start_block(int(event["index"]), event["content_block"])
        elif kind == "message_start":
            self._take_status(event["message"], event["message"])
        elif kind == "message_delta":
            self._take_status(event["delta"], event)
        elif kind == "message_stop":
            self.is_ended = True
        elif event.get("error"):
            raise StreamError(event)

    def take_whole(self, data: bytes) -> None:
        message = jsontext.loads(data)
        if message.get("error"):
            raise StreamError(message)
        for index, block in enumerate(message["content"]):
            self._start_block(index, block)
        self._take_status(message, message)

    def opaque(self) -> JsonIn:
        """Thinking must go back unchanged and in its place, so the other blocks leave markers."""
        layout: list[JsonIn] = []
        has_own = False
        for index in sorted(self._blocks):
            block = self._blocks[index]
            if block.kind == "text":
                layout.append({"type": "text", "length": block.length})
            elif block.call:
                layout.append({"type": "tool_use"})
            else:
                whole = block.start
                for key, rope in block.strings.items():
                    whole = whole | {key: string(whole.get(key)) + rope.text()}
                # Thinking that was cut off before its signature would be refused.
                if block.kind != "thinking" or whole.get("signature"):
                    layout.append(whole)
                    has_own = True
        return {"blocks": layout} if has_own else {}

    def _start_block(self, index: int, start: JsonIn) -> None:
        block = self._blocks[index] = _Block(start)
        self.size += PART_BYTES
        if block.kind == "text":
            self._take_delta(block, start)
            return
        self.size += weight(jsontext.dumps(start))
        if block.kind == "tool_use":
            call = block.call = self.new_call()
            call.id, call.name = string(start.get("id")), string(start.get("name"))
            call.opaque = {key: value for key, value in start.items() if key not in _CALL_FIELDS}
            if start.get("input"):
                call.arguments.append(jsontext.dumps(start["input"]))

    def _take_delta(self, block: _Block, delta: JsonIn) -> None:
        if block.kind == "text":

            def show(piece: str) -> None:
                self.unshown.append(piece)
                block.length += len(piece)

            self.add_piece("text", string(delta.get("text")), show)
        elif block.call:
            if piece := string(delta.get("partial_json")):
                if block.start.pop("input", None):  # The pieces replace what the start held.
                    block.call.arguments = Rope()
                self.add_piece("partial_json", piece, block.call.arguments.append)
        else:
            for key in ("thinking", "signature"):
                if piece := string(delta.get(key)):
                    self.add_piece(key, piece, block.strings.setdefault(key, Rope()).append)

    def _take_status(self, status: JsonIn, event: JsonIn) -> None:
        if reason := status.get("stop_reason"):
            self.finish = _FINISHES.get(reason, "stop")
        usage = event.get("usage") or {}
        for key in _PROMPT_COUNTS:
            self._counts[key] = count(usage.get(key)) or self._counts.get(key, 0)
        self.prompt_tokens = sum(self._counts.values())
        self.completion_tokens = count(usage.get("output_tokens")) or self.completion_tokens
