"""OpenAI's Responses API: what it refuses, and how it answers. The SDK's types check both."""

from tests.harness import model_rules, model_services
from tests.harness.model_rules import require

FIELDS = {
    "model", "input", "instructions", "tools", "stream", "stream_options", "store", "include",
    "max_output_tokens", "reasoning",
}  # fmt: skip


def check(body, issued):
    for name in set(body) - FIELDS:
        raise model_rules.Rejected(f"Unknown parameter: '{name}'.")
    require(set(body.get("stream_options", ())) <= {"include_obfuscation"}, "Unknown parameter")
    require(body.get("reasoning", {}).get("effort") != "none", "Unsupported value: 'none'")
    require(all(tool["strict"] is False for tool in body.get("tools", ())), "'required' is partial")
    model_rules.check_tools(body.get("tools", ()), "parameters", "openai")
    unanswered, items = [], body["input"]
    for place, item in enumerate(items):
        kind = item.get("type", "message")
        if kind == "reasoning":
            require(item.get("encrypted_content"), f"Item with id '{item['id']}' not found.")
            following = items[place + 1] if place + 1 < len(items) else {}
            is_followed = following.get("role") == "assistant" or "arguments" in following
            require(is_followed, "'reasoning' was provided without its required following item.")
        elif kind == "function_call":
            unanswered.append(item["call_id"])
            if sent := issued.get(item["call_id"], {}).get("reasoning_item"):
                require(sent in items[:place], "provided without its required 'reasoning' item")
        elif kind == "function_call_output":
            require(item["call_id"] in unanswered, "No tool call found for function call output")
            unanswered.remove(item["call_id"])
        else:
            require(item["role"] != "user" or not unanswered, "No tool output found")
    require(not unanswered, "No tool output found for function call")


class Answer(model_services.Answer):
    def build(self):
        step, number = self.step, self.number
        self.output, self.count = [], 0
        thought = {"type": "reasoning", "id": f"rs_{number}", "summary": []}
        self.message = {"reasoning_item": thought | {"encrypted_content": self.signature}}
        start = [self.event("created", response=self.response("in_progress"))]
        start += self.item(thought, self.message["reasoning_item"])
        pieces = []
        if step.text:
            blank = {"type": "message", "id": f"msg_{number}", "role": "assistant"}
            blank["phase"] = "commentary" if step.calls else "final_answer"
            part = {"type": "output_text", "text": step.text, "annotations": []}
            extra = {"content_index": 0, "logprobs": []}
            deltas = ("output_text.delta", step.text, extra)
            pieces += self.item(blank | {"content": []}, blank | {"content": [part]}, deltas)
        for call_id, (name, arguments) in zip(self.call_ids, step.calls):
            blank = {"type": "function_call", "id": "fc" + call_id, "call_id": call_id}
            blank |= {"name": name, "arguments": ""}
            deltas = ("function_call_arguments.delta", arguments, {})
            pieces += self.item(blank, blank | {"arguments": arguments}, deltas)
        reason = {"length": "max_output_tokens", "filtered": "content_filter"}.get(step.finish)
        status = "incomplete" if reason else "completed"
        self.whole = self.response(status) | {"incomplete_details": reason and {"reason": reason}}
        self.whole["usage"] = {
            "input_tokens": self.prompt_tokens,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens": self.completion_tokens,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": self.prompt_tokens + self.completion_tokens,
        }
        end = [self.event(status, response=self.whole)]
        self.start, self.pieces, self.end = map(self.events, (start, pieces, end))

    def response(self, status):
        return {
            "id": f"resp_{self.number}",
            "object": "response",
            "created_at": 1798000000,
            "status": status,
            "error": None,
            "model": self.request["model"],
            "output": list(self.output),
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": self.request.get("tools", []),
        }

    def event(self, kind, **fields):
        self.count += 1
        return {"type": "response." + kind, "sequence_number": self.count, **fields}

    def item(self, blank, whole, deltas=None):
        place = {"output_index": len(self.output)}
        if whole["type"] == "message":
            blank, whole = blank | {"status": "in_progress"}, whole | {"status": "completed"}
        self.output.append(whole)
        events = [self.event("output_item.added", item=blank, **place)]
        if deltas:
            kind, text, extra = deltas
            for piece in model_services.cut(text, self.step.piece_chars):
                events.append(self.event(kind, delta=piece, item_id=whole["id"], **place, **extra))
        return [*events, self.event("output_item.done", item=whole, **place)]
