"""OpenAI's Responses API, which its newest models need for tools. The service stores nothing."""

from typing import TYPE_CHECKING

from agent.providers import wire
from agent.providers.reply import PART_BYTES, Draft, DraftCall, StreamError, count, string, weight
from agent.providers.wire import members, quote, quote_filled
from system import jsontext

if TYPE_CHECKING:
    from agent.messages import ToolSpec
    from system.shapes import JsonIn

_ENDS = ("response.completed", "response.incomplete", "response.failed")
_TEXT_DELTAS = ("response.output_text.delta", "response.refusal.delta")
# Each repeats the request's instructions and tools, and tells nothing.
_ECHOES = (b'{"type":"response.created"', b'{"type":"response.in_progress"')


class Responses:
    """The dialect. Each method gives the request's next stretch, after the role `previous`."""

    ENDPOINT = "/responses"

    def __init__(self, options: dict[str, object]) -> None:
        self._options = options

    def headers(self, key: str) -> dict[str, str]:
        return wire.bearer_headers(key)

    def opening(self, model: str, cap: int, system: str, tools: list[ToolSpec]) -> str:
        parts = [
            '{"model":' + quote(model),
            f',"stream":true,"store":false,"max_output_tokens":{cap}',
            members(self._options),
        ]
        if tools:
            parts.append(',"tools":[' + ",".join([_tool(tool) for tool in tools]) + "]")
        if system:
            parts.append(',"instructions":' + quote(system))
        return "".join(parts) + ',"input":['

    def user(self, content: str, previous: str) -> str:
        comma = "" if previous in ("", "system") else ","
        return comma + '{"role":"user","content":' + quote_filled(content) + "}"

    def assistant(
        self, content: str, calls: list[wire.PastCall], opaque: JsonIn, previous: str
    ) -> str:
        return "," + wire.laid_out(opaque.get("blocks", []), content, calls, _message, _call)

    def result(self, call_id: str, content: str, is_error: bool, previous: str) -> str:
        start = ',{"type":"function_call_output","call_id":' + quote(call_id) + ',"output":'
        return start + quote_filled(content) + "}"

    def photo(self, previous: str, media_type: str) -> tuple[str, str, str]:
        """What goes before and after a photo's base64, and the role."""
        start = ',{"role":"user","content":[{"type":"input_text","text":' + quote(wire.PHOTO)
        image = '},{"type":"input_image","detail":"auto","image_url":"data:'
        return start + image + media_type + ";base64,", '"}]}', "user"

    def closing(self, previous: str) -> bytes:
        return b"]}"

    def draft(self) -> Draft:
        return _ResponseDraft()


def _tool(tool: ToolSpec) -> str:
    # Strict, which is the default here, would make every optional argument a required one.
    return jsontext.dumps(dict(tool, type="function", strict=False))


def _message(text: str, marker: JsonIn) -> str:
    phase = {"phase": marker["phase"]} if "phase" in marker else {}
    return '{"role":"assistant","content":' + quote_filled(text) + members(phase) + "}"


def _call(call: wire.PastCall) -> str:
    start = '{"type":"function_call","call_id":' + quote(call.id) + ',"name":' + quote(call.name)
    return start + ',"arguments":' + quote(call.arguments) + "}"


class _ResponseDraft(Draft):
    """Every event is numbered, so no stencil fits two of them."""

    def __init__(self) -> None:
        super().__init__()
        self._layout: dict[int, JsonIn] = {}
        self._calls: dict[int, DraftCall] = {}
        self._streamed: set[int] = set()

    def parse_event(self, data: bytes) -> None:
        event = {} if not data or data.startswith(_ECHOES) else jsontext.loads(data)
        kind = event.get("type")
        if kind in _TEXT_DELTAS or kind == "response.function_call_arguments.delta":
            self._streamed.add(event["output_index"])
            self._add(event["output_index"], string(event["delta"]))
        elif kind == "response.output_item.added":
            self._open(int(event["output_index"]), event["item"])
        elif kind == "response.output_item.done":
            self._close(int(event["output_index"]), event["item"])
        elif kind in _ENDS:
            self._end(event["response"])
        elif kind == "error" or event.get("error"):
            raise StreamError(event)
        elif kind:
            self.size += 1  # Such as a summary of the reasoning, which is progress.

    def take_whole(self, data: bytes) -> None:
        response = jsontext.loads(data)
        for index, item in enumerate(() if response.get("error") else response["output"]):
            self._close(index, item)
        self._end(response)

    def opaque(self) -> JsonIn:
        """Reasoning must go back in its place, and a message with its phase."""
        layout = [self._layout[index] for index in sorted(self._layout) if self._layout[index]]
        has_own = any(item["type"] == "reasoning" or "phase" in item for item in layout)
        return {"blocks": layout} if has_own else {}

    def _open(self, index: int, item: JsonIn) -> None:
        self.size += PART_BYTES
        self._layout[index] = {"type": "text", "length": 0} if item["type"] == "message" else {}
        if item["type"] == "function_call":
            call = self._calls[index] = self.new_call()
            call.id, call.name = string(item.get("call_id")), string(item.get("name"))
            self.size += weight(call.id + call.name)
            self._layout[index] = {"type": "tool_use"}

    def _add(self, index: int, piece: str) -> None:
        if index in self._calls:
            self._calls[index].arguments.append(piece)
        else:
            self._layout[index]["length"] += len(piece)
            self.unshown.append(piece)
        self.size += weight(piece)

    def _close(self, index: int, item: JsonIn) -> None:
        if index not in self._layout:
            self._open(index, item)
        kind, is_streamed = item["type"], index in self._streamed
        if kind == "function_call" and not is_streamed:
            self._add(index, string(item.get("arguments")))
        elif kind == "message":
            for part in () if is_streamed else item["content"]:
                self._add(index, string(part.get("text") or part.get("refusal")))
            if phase := string(item.get("phase")):
                self._layout[index]["phase"] = phase
                self.size += weight(phase)
        elif kind == "reasoning" and item.get("encrypted_content"):  # Else it would be refused.
            kept = {key: item[key] for key in ("type", "id", "encrypted_content")}
            self._layout[index] = kept | {"summary": item.get("summary") or []}
            self.size += len(jsontext.dumps(self._layout[index]).encode())

    def _end(self, response: JsonIn) -> None:
        if response.get("error") or response.get("status") == "failed":
            raise StreamError(response)
        reason = (response.get("incomplete_details") or {}).get("reason")
        self.finish = "filtered" if reason == "content_filter" else "length" if reason else "stop"
        usage = response.get("usage") or {}
        self.prompt_tokens = count(usage.get("input_tokens"))
        self.completion_tokens = count(usage.get("output_tokens"))
        self.is_ended = True
