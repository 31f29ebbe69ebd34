"""OpenAI's chat completions, and the many services that follow it loosely."""

from typing import TYPE_CHECKING, Any

from agent.providers import wire
from agent.providers.inline_thinking import InlineThinking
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
    from agent.providers.profiles import Profile
    from system.shapes import JsonIn

_NO_REASONING = {"reasoning_content": " "}
_NO_SIGNATURE = {
    "extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}
}
_FINISHES = {"length": "length", "content_filter": "filtered"}
_FAILED_FINISHES = ("error", "insufficient_system_resource")
_REASONING = ("reasoning_content", "reasoning")
_NOT_ECHOED = ("role", "index", "annotations", "function_call")
_CALL_FIELDS = ("index", "id", "type", "function")
_DETAIL_TEXT = {"reasoning.text": "text", "reasoning.summary": "summary"}


class OpenAi:
    """The dialect. Each method gives the request's next stretch, after the role `previous`."""

    ENDPOINT = "/chat/completions"

    def __init__(self, profile: Profile, options: dict[str, object]) -> None:
        self._profile = profile
        self._options = options

    def headers(self, key: str) -> dict[str, str]:
        return wire.bearer_headers(key)

    def opening(self, model: str, cap: int, system: str, tools: list[ToolSpec]) -> str:
        options = {"stream": True, "stream_options": {"include_usage": True}}
        parts = [
            '{"model":' + quote(model),
            f',"{self._profile.cap_field}":{cap}',
            members(options | self._options),
        ]
        if tools:
            parts.append(',"tools":[' + ",".join([self._tool(tool) for tool in tools]) + "]")
        parts.append(',"messages":[')
        if system:
            parts.append('{"role":"system","content":' + quote(system) + "}")
        return "".join(parts)

    def user(self, content: str, previous: str) -> str:
        comma = "," if previous else ""
        return comma + '{"role":"user","content":' + quote_filled(content) + "}"

    def assistant(
        self, content: str, calls: list[wire.PastCall], opaque: JsonIn, previous: str
    ) -> str:
        parts = [',{"role":"assistant"']
        if "content" in opaque:  # Thinking that stood before the answer.
            opaque = dict(opaque)
            content = opaque.pop("content") + content
        if content.strip() or not calls:
            parts.append(',"content":' + quote_filled(content))
        if calls:
            if self._profile.needs_signature and "extra_content" not in calls[0].opaque:
                calls[0].opaque = calls[0].opaque | _NO_SIGNATURE
            parts.append(',"tool_calls":[' + ",".join([_call(call) for call in calls]) + "]")
        parts.append(members(_NO_REASONING | opaque if self._profile.needs_reasoning else opaque))
        parts.append("}")
        return "".join(parts)

    def result(self, call_id: str, content: str, is_error: bool, previous: str) -> str:
        start = ',{"role":"tool","tool_call_id":' + quote(call_id) + ',"content":'
        return start + quote_filled(content) + "}"

    def photo(self, previous: str, media_type: str) -> tuple[str, str, str]:
        """What goes before and after a photo's base64, and the role. A result holds only text."""
        start = ',{"role":"user","content":[{"type":"text","text":' + quote(wire.PHOTO) + "}"
        return (
            start + ',{"type":"image_url","image_url":{"url":"data:' + media_type + ";base64,",
            '"}}]}',
            "user",
        )

    def closing(self, previous: str) -> bytes:
        return b"]}"

    def draft(self) -> Draft:
        return _CompletionDraft()

    def _tool(self, tool: ToolSpec) -> str:
        name, description = quote(tool["name"]), quote(tool["description"])
        schema = wire.schema(tool["parameters"], self._profile.refused_keywords)
        function = f'"name":{name},"description":{description},"parameters":{schema}'
        return '{"type":"function","function":{' + function + "}}"


def _call(call: wire.PastCall) -> str:
    function = '{"name":' + quote(call.name) + ',"arguments":' + quote(call.arguments) + "}"
    start = '{"id":' + quote(call.id) + ',"type":"function","function":'
    return start + function + members(call.opaque) + "}"


class _CompletionDraft(Draft):
    def __init__(self) -> None:
        super().__init__()
        self._by_index: dict[int, DraftCall] = {}
        self._strings: dict[str, Rope] = {}
        self._values: JsonIn = {}
        self._details: list[tuple[JsonIn, Rope]] = []
        self._thinking = Rope()
        self._content = InlineThinking(self._thinking.append, self.unshown.append)

    def new_text(self) -> str:
        if self.finish:
            self._content.flush()
        return super().new_text()

    def parse_event(self, data: bytes) -> None:
        if data.startswith(b"[DONE]"):
            self.is_ended = True
            if not self.finish and not self.calls:  # Text can do no harm; a cut call could.
                self.finish = "stop"
        elif data:
            self._take(jsontext.loads(data), "delta")

    def take_whole(self, data: bytes) -> None:
        event = jsontext.loads(data)
        self._take(event, "message")
        self.finish = self.finish or ("stop" if event["choices"][0]["message"] else "")

    def opaque(self) -> JsonIn:
        fields = self._values | {key: rope.text() for key, rope in self._strings.items()}
        if thinking := self._thinking.text():
            fields["content"] = thinking
        if self._details:
            for detail, rope in self._details:
                if text := rope.text():
                    detail[_DETAIL_TEXT[detail["type"]]] = text
            fields["reasoning_details"] = [detail for detail, _ in self._details]
        return fields

    def _take(self, event: Any, part: str) -> None:
        if isinstance(event, list) or event.get("error"):
            raise StreamError(event)
        usage = event.get("usage")
        if choices := event.get("choices"):
            choice = choices[0]
            if delta := choice.get(part):
                self._take_delta(delta)
            if reason := choice.get("finish_reason"):
                if reason in _FAILED_FINISHES:
                    raise StreamError({"error": choice.get("error") or reason})
                # Gemini adds its own reason after a colon.
                self.finish = _FINISHES.get(reason.partition(":")[0], "stop")
            usage = usage or choice.get("usage")
        if usage:
            self.prompt_tokens = count(usage.get("prompt_tokens"))
            self.completion_tokens = count(usage.get("completion_tokens"))

    def _take_delta(self, delta: JsonIn) -> None:
        for key, value in delta.items():
            if value is None:
                continue
            if key == "content" and isinstance(value, list):
                self._take_parts(value)
            elif key == "content" or key == "refusal":
                self.add_piece(key, string(value), self._take_text)
            elif key == "tool_calls":
                for piece in value:
                    self._take_call(piece)
            elif key == "reasoning_details":
                for detail in value:
                    self._take_detail(detail)
            elif key not in _NOT_ECHOED:
                self._take_opaque(key, value)

    def _take_text(self, piece: str) -> None:
        self._content.take(piece)

    def _take_parts(self, parts: list[JsonIn]) -> None:
        """Mistral's reasoning models send typed parts. Their thinking only counts as progress."""
        for part in parts:
            text = string(part.get("text"))
            self._take_text(text)
            self.size += weight(text) or 1

    def _take_opaque(self, key: str, value: object) -> None:
        if isinstance(value, str):
            if key not in self._strings:
                self._strings[key] = Rope()
                self.size += PART_BYTES + weight(key)
            rope = self._strings[key]
            # Reasoning comes in pieces; an unknown field may instead be repeated whole.
            if key in _REASONING:
                self.add_piece(key, value, rope.append)
            elif value and not rope.is_only(value):
                rope.append(value)
                self.size += weight(value)
        else:
            self._keep(self._values, key, value)

    def _keep(self, fields: JsonIn, key: str, value: object) -> None:
        old = fields.get(key)
        if value is None or value == old:
            return
        self.size += weight(key) + len(jsontext.dumps(value).encode())
        if isinstance(old, list) and isinstance(value, list):
            old.extend(value)
        elif isinstance(old, dict) and isinstance(value, dict):
            old.update(value)
        elif value != "" or old is None:
            fields[key] = value

    def _take_detail(self, detail: JsonIn) -> None:
        """OpenRouter streams one block of reasoning as many items, and wants it back as one."""
        field = _DETAIL_TEXT.get(detail.get("type", ""))
        last = self._details[-1][0] if self._details else {}
        is_same = all(last.get(key) == detail.get(key) for key in ("type", "index"))
        if not (field and is_same) or last.get("signature"):
            self._details.append(({}, Rope()))
            self.size += PART_BYTES
        block, rope = self._details[-1]
        for key, value in detail.items():
            if key == field and value:
                rope.append(string(value))
                self.size += weight(value)
            else:
                self._keep(block, key, value)

    def _take_call(self, piece: JsonIn) -> None:
        function = piece.get("function") or {}
        index = piece.get("index")
        call_id, name = string(piece.get("id")), string(function.get("name"))
        call = self._continued_by(index, call_id, name)
        if not call:
            if not (name or function.get("arguments") or call_id):
                return
            call = self.new_call()
        if index is not None:
            self._by_index[index] = call
        self.size += weight(("" if call.id else call_id) + ("" if call.name else name))
        call.id = call.id or call_id
        call.name = call.name or name
        if arguments := function.get("arguments"):
            text = arguments if isinstance(arguments, str) else jsontext.dumps(arguments)
            self.add_piece("arguments", text, call.arguments.append)
        for key, value in piece.items():
            if key not in _CALL_FIELDS:
                self._keep(call.opaque, key, value)

    def _continued_by(self, index: int | None, call_id: str, name: str) -> DraftCall | None:
        """The call that a piece belongs to, or None if it starts one.

        Servers leave out, repeat or change both the index and the id, so neither decides alone.
        """
        placed = None if index is None else self._by_index.get(index)
        same_id = [call for call in self.calls if call_id and call.id == call_id]
        if same_id and placed not in same_id:
            placed = None
        others = same_id or self.calls
        call = placed or (others[-1] if others else None)
        if not (call and name and call.name):
            is_announced = call and call.name and call_id and not same_id and _is_whole(call)
            return None if is_announced else call
        if name != call.name or (call_id and call.id and not same_id):
            return None
        if placed and (same_id or not _is_whole(call)):
            return call
        # The same name again, somewhere else: more of that call only if it is under way.
        return call if (same_id or call.arguments.last()) and not _is_whole(call) else None


def _is_whole(call: DraftCall) -> bool:
    if not call.arguments.last().rstrip().endswith("}"):
        return False
    try:
        jsontext.loads(call.arguments.text())
    except ValueError:
        return False
    return True
