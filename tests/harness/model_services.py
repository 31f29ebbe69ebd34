"""How each service spells its replies and its errors."""

import itertools
import json

from tests.harness import model_rules

SERVICES = (
    "generic", "moonshot", "openai", "anthropic", "deepseek", "openrouter", "gemini", "qwen",
    "ollama", "llamacpp",
)  # fmt: skip
REASONING_FIELD = {"openrouter": "reasoning", "ollama": "reasoning"}
ALWAYS_THINKS = ("moonshot", "deepseek", "openrouter", "anthropic")
THOUGHT = "Let me think. 想一想…"

# cause: (status, type or code, message)
ERRORS = {
    "generic": {
        "auth": (401, "invalid_api_key", "Incorrect API key provided: {key}."),
        "credit": (429, "insufficient_quota", "You exceeded your current quota."),
        "model": (404, "model_not_found", "The model `{model}` does not exist."),
        "overflow": (400, "context_length_exceeded", "Over this model's maximum context length."),
        "rate": (429, "rate_limit_exceeded", "Rate limit reached on tokens per min."),
        "overloaded": (503, "server_error", "The engine is currently overloaded."),
    },
    "moonshot": {
        "auth": (401, "invalid_authentication_error", "Invalid Authentication"),
        "credit": (429, "exceeded_current_quota_error", "Account org-1<{key}> is suspended"),
        "model": (404, "resource_not_found_error", "Not found the model {model}"),
        "overflow": (400, "invalid_request_error", "Your request exceeded model token limit"),
        "rate": (429, "rate_limit_reached_error", "Account org-1<{key}> reached max RPM: 3"),
        "overloaded": (429, "engine_overloaded_error", "The engine is currently overloaded"),
    },
    "anthropic": {
        "auth": (401, "authentication_error", "invalid x-api-key"),
        "credit": (400, "invalid_request_error", "Your credit balance is too low."),
        "model": (404, "not_found_error", "model: {model}"),
        "overflow": (400, "invalid_request_error", "prompt is too long: 9 tokens > 8 maximum"),
        "rate": (429, "rate_limit_error", "This would exceed your input tokens per minute."),
        "overloaded": (529, "overloaded_error", "Overloaded"),
    },
    "deepseek": {
        "credit": (402, "unknown_error", "Insufficient Balance"),
        "model": (400, "invalid_request_error", "Model Not Exist"),
    },
    "openrouter": {
        "credit": (402, "", "This request requires more credits."),
        "model": (400, "", "{model} is not a valid model ID"),
    },
    "gemini": {
        "auth": (400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."),
        "model": (404, "NOT_FOUND", "models/{model} is not found for API version v1main"),
        "overflow": (400, "INVALID_ARGUMENT", "The input token count (9) exceeds the maximum"),
        "rate": (429, "RESOURCE_EXHAUSTED", "You exceeded your current quota."),
    },
    "qwen": {
        "credit": (400, "Arrearage", "Access denied, make sure your account is in good standing."),
        "overflow": (400, "invalid_parameter_error", "Range of input length should be [1, 8]"),
        "rate": (429, "insufficient_quota", "Allocated quota exceeded."),
    },
    "ollama": {
        "model": (404, "api_error", "model '{model}' not found"),
        "overflow": (400, "api_error", "prompt too long; exceeded max context length by 9 tokens"),
    },
    "llamacpp": {
        "overflow": (400, "exceed_context_size_error", "the request exceeds the context size"),
        "overloaded": (503, "unavailable_error", "Loading model"),
    },
}
CAUSE_OF_STATUS = {401: "auth", 402: "credit", 404: "model", 429: "rate", 503: "overloaded"}

_serial = itertools.count(1)  # Shared, so that no two servers make up the same id.


def error(service, failure, key="", model=""):
    """The status and the JSON body for a Fail."""
    cause = failure.cause or (None if failure.message else CAUSE_OF_STATUS.get(failure.status))
    if cause:
        status, kind, message = (ERRORS["generic"] | ERRORS.get(service, {}))[cause]
        message = message.format(key=key, model=model)
    else:
        status, message = failure.status, "Something went wrong."
        kind = "server_error" if status >= 500 else "invalid_request_error"
    status, message = failure.status or status, failure.message or message
    if service == "anthropic":
        return status, {"type": "error", "error": {"type": kind, "message": message}}
    if service == "gemini":
        return status, [{"error": {"code": status, "message": message, "status": kind}}]
    code = status if service in ("openrouter", "llamacpp") else kind
    return status, {"error": {"message": message, "type": kind, "param": None, "code": code}}


def event(value, service="generic"):
    """Some services escape all but ASCII, which turns an emoji into a surrogate pair."""
    text = json.dumps(value, ensure_ascii=service in ("qwen", "deepseek"), separators=(",", ":"))
    name = f"event: {value['type']}\n" if service == "anthropic" else ""
    ending = "\r\n\r\n" if service == "gemini" else "\n\n"
    return f"{name}data: {text}{ending}".encode()


def cut(text, size):
    return [text[at : at + size] for at in range(0, len(text), size)]


class Answer:
    """One Say, as `message`, as the `whole` response, and as events: `start`, `pieces`, `end`."""

    def __init__(self, service, step, request):
        self.service, self.step, self.request = service, step, request
        self.number = next(_serial)
        self.reasoning = step.reasoning
        if self.reasoning is None and service in ALWAYS_THINKS:
            self.reasoning = THOUGHT
        self.prompt_tokens = len(request.raw) // 4
        self.completion_tokens = 1 + len(step.text) // 4
        self.signature = f"c2lnbmVk/{self.number}+=="
        self.call_ids = [self.call_id(name) for name, _ in step.calls]
        self.build()

    def call_id(self, name):
        pattern = {"moonshot": "{name}:{n}", "anthropic": "toolu_{n:04}"}
        return pattern.get(self.service, "call_{n:04}").format(name=name[:40], n=next(_serial))

    def events(self, values):
        return [event(value, self.service) for value in values]


class OpenAiAnswer(Answer):
    def build(self):
        service, step = self.service, self.step
        self.message = {"role": "assistant", "content": step.text or None}
        thoughts = self.reasoning_deltas()
        deltas = [{"content": piece} for piece in cut(step.text, step.piece_chars)]
        deltas += self.call_deltas()
        finish = {"filtered": "content_filter"}.get(step.finish, step.finish)
        if finish == "stop" and step.calls and service != "gemini":
            finish = "tool_calls"
        usage = {
            "prompt_tokens": self.prompt_tokens,
            "completion_tokens": self.completion_tokens,
            "total_tokens": self.prompt_tokens + self.completion_tokens,
        }

        opening = [{"role": "assistant", "content": ""}, *thoughts]
        self.start = self.events(self.chunk(delta) for delta in opening)
        if service in ("openrouter", "deepseek"):
            self.start.insert(0, b": keep-alive\n\n")
        self.pieces = self.events(self.chunk(delta) for delta in deltas)
        ending = [self.chunk({}, finish)]
        if service == "moonshot":
            ending[0]["choices"][0]["usage"] = usage
        elif self.request.get("stream_options", {}).get("include_usage"):
            ending.append(self.chunk({}) | {"choices": [], "usage": usage})
        self.end = [*self.events(ending), b"data: [DONE]\n\n"]
        choice = {"index": 0, "message": self.message, "finish_reason": finish}
        self.whole = self.chunk({}) | {"object": "chat.completion", "choices": [choice]}
        self.whole["usage"] = usage

    def chunk(self, delta, finish=None):
        return {
            "id": f"chatcmpl-{self.number}",
            "object": "chat.completion.chunk",
            "created": 1798000000,
            "model": self.request["model"],
            "choices": [{"index": 0, "delta": delta, "finish_reason": finish}],
            "usage": None,
        }

    def reasoning_deltas(self):
        if self.reasoning is None:
            return []
        field = REASONING_FIELD.get(self.service, "reasoning_content")
        self.message[field] = self.reasoning
        deltas = [{field: piece} for piece in cut(self.reasoning, self.step.piece_chars) or [""]]
        if self.service == "openrouter":
            item = {"type": "reasoning.text", "index": 0, "format": "unknown"}
            sealed = {"type": "reasoning.encrypted", "index": 1, "data": self.signature[::-1]}
            for delta in deltas:
                delta["reasoning_details"] = [item | {"text": delta[field]}]
            deltas.append({"reasoning_details": [item | {"signature": self.signature}, sealed]})
            whole = item | {"text": self.reasoning, "signature": self.signature}
            self.message["reasoning_details"] = [whole, sealed]
        return deltas

    def call_deltas(self):
        streams = []
        for index, (name, arguments) in enumerate(self.step.calls):
            function = {"name": name, "arguments": arguments}
            whole = {"id": self.call_ids[index], "type": "function", "function": function}
            if self.service == "gemini" and index == 0:
                whole["extra_content"] = {"google": {"thought_signature": self.signature}}
            self.message.setdefault("tool_calls", []).append(whole)
            if self.service in ("gemini", "ollama"):
                streams.append([whole if self.service == "gemini" else whole | {"index": index}])
                continue
            blank = {"id": "", "type": "function"} if self.service == "qwen" else {}
            first = whole | {"index": index, "function": {"name": name, "arguments": ""}}
            rest = cut(arguments, self.step.piece_chars)
            more = [blank | {"index": index, "function": {"arguments": piece}} for piece in rest]
            streams.append([first, *more])
        interleaved = itertools.chain(*itertools.zip_longest(*streams))
        return [{"tool_calls": [piece]} for piece in interleaved if piece]


class AnthropicAnswer(Answer):
    def build(self):
        step = self.step
        self.content = []
        cached = self.prompt_tokens // 2
        usage = {
            "input_tokens": self.prompt_tokens - cached,
            "cache_read_input_tokens": cached,
            "output_tokens": 1,
        }
        self.message = {"role": "assistant", "content": self.content}
        head = {"id": f"msg_{self.number}", "type": "message", "model": self.request["model"]}
        empty = head | {"role": "assistant", "content": [], "stop_reason": None, "usage": usage}
        start = [{"type": "message_start", "message": empty}, {"type": "ping"}]
        if self.reasoning is not None:
            deltas = self.deltas("thinking_delta", "thinking", self.reasoning)
            deltas.append({"type": "signature_delta", "signature": self.signature})
            whole = {"type": "thinking", "thinking": self.reasoning, "signature": self.signature}
            start += self.block(whole, {"thinking": "", "signature": ""}, deltas)
            start += self.block({"type": "redacted_thinking", "data": self.signature[::-1]}, {}, [])
        pieces = []
        if step.text:
            deltas = self.deltas("text_delta", "text", step.text)
            text = self.block({"type": "text", "text": step.text}, {"text": ""}, deltas)
            start.append(text[0])
            pieces += text[1:]
        for call_id, (name, arguments) in zip(self.call_ids, step.calls):
            whole = {"type": "tool_use", "id": call_id, "name": name, "input": lenient(arguments)}
            deltas = self.deltas("input_json_delta", "partial_json", arguments)
            pieces += self.block(whole, {"input": {}}, deltas if arguments != "{}" else [])

        stop = "tool_use" if step.calls else "end_turn"
        status = {"stop_reason": {"length": "max_tokens", "filtered": "refusal"}.get(step.finish)}
        status["stop_reason"] = status["stop_reason"] or stop
        output = {"output_tokens": self.completion_tokens}
        end = [
            {"type": "message_delta", "delta": status, "usage": output},
            {"type": "message_stop"},
        ]
        self.start, self.pieces, self.end = map(self.events, (start, pieces, end))
        self.whole = head | self.message | status | {"usage": usage | output}
        self.message["prefix"] = model_rules.prefix_of(self.request, len(self.request["messages"]))

    def deltas(self, kind, field, text):
        return [{"type": kind, field: piece} for piece in cut(text, self.step.piece_chars)]

    def block(self, whole, blank, deltas):
        place = {"index": len(self.content)}
        self.content.append(whole)
        return [
            {"type": "content_block_start", "content_block": whole | blank} | place,
            *({"type": "content_block_delta", "delta": delta} | place for delta in deltas),
            {"type": "content_block_stop"} | place,
        ]


def lenient(arguments):
    try:
        return json.loads(arguments)
    except ValueError:
        return {}
