"""What real services refuse in a request. Each check raises Rejected in their words."""

import json
import re

OPENAI_FIELDS = {
    "model", "messages", "tools", "tool_choice", "stream", "stream_options", "max_tokens",
    "max_completion_tokens", "temperature", "top_p", "reasoning_effort",
}  # fmt: skip
ANTHROPIC_FIELDS = {
    "model", "messages", "tools", "tool_choice", "stream", "max_tokens", "system", "thinking",
    "cache_control", "output_config",
}  # fmt: skip
EXTRA_FIELDS = {
    "moonshot": {"thinking", "prompt_cache_key"},
    "openai": {"prompt_cache_key"},
    "deepseek": {"thinking"},
    "qwen": {"enable_thinking"},
    "openrouter": {"cache_control", "reasoning"},
}
REFUSED_KEYWORDS = {
    "moonshot": {
        "title", "format", "$comment", "prefixItems", "exclusiveMinimum", "exclusiveMaximum",
    },
    "gemini": {"$schema", "additionalProperties", "const", "propertyNames"},
}  # fmt: skip
MESSAGE_FIELDS = {"role", "content", "tool_calls", "tool_call_id", "name"}
SKIP_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}
BINDS_THINKING = re.compile(r"claude-\w+-5-\d")
NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,63}")


class Rejected(Exception):
    pass


def require(condition, message):
    if not condition:
        raise Rejected(message)


def parse(data):
    """Strict JSON: UTF-8, with no lone surrogate, NaN or repeated key."""

    def unique(pairs):
        require(len(dict(pairs)) == len(pairs), "a JSON key is repeated")
        return dict(pairs)

    try:
        text = data.decode() if isinstance(data, bytes) else data
        value = json.loads(text, object_pairs_hook=unique)
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except ValueError as error:
        raise Rejected(f"not valid JSON in UTF-8: {error}")
    require(isinstance(value, dict), "not a JSON object")
    return value


def check_schema(node, service, is_root=True):
    flavour = "tools.function.parameters is not a valid moonshot flavored json schema: "
    require(isinstance(node, dict), flavour + "a schema must be an object")
    require(not is_root or node.get("type") == "object", flavour + "the root must be an object")
    for keyword in REFUSED_KEYWORDS.get(service, set()) & set(node):
        raise Rejected(f'Unknown name "{keyword}" in a schema')
    properties = node.get("properties", {})
    require(set(node.get("required", ())) <= set(properties), flavour + "required is undeclared")
    is_indirect = "anyOf" in node or "$ref" in node
    require(("type" in node) != is_indirect, flavour + "needs a type, or else anyOf or $ref")
    require(len({type(value) for value in node.get("enum", ())}) <= 1, flavour + "mixed enum")
    is_text = all(isinstance(value, str) for value in node.get("enum", ()))
    require(is_text or service != "gemini", "Invalid value at 'enum[0]' (TYPE_STRING)")
    require(node.get("type") != "array" or "items" in node, "array schema missing items")
    children = [*properties.values(), *node.get("anyOf", ()), *node.get("$defs", {}).values()]
    for child in children + ([node["items"]] if "items" in node else []):
        check_schema(child, service, is_root=False)


def check_tools(tools, schema_key, service):
    names = [tool["name"] for tool in tools]
    require(len(set(names)) == len(names), "tool names must be unique")
    for tool in tools:
        require(NAME.fullmatch(tool["name"]), f"function name {tool['name']!r} is invalid")
        check_schema(tool[schema_key], service)


def check_common(body, fields):
    for name in set(body) - fields:
        raise Rejected(f'Unknown name "{name}"')
    require(body.get("model"), "model is required")
    require(body.get("messages"), "messages must not be empty")
    require(body.get("tools") != [], "tools must not be an empty array")


def is_filled(content):
    return bool(content.strip() if isinstance(content, str) else content)


def check_openai(body, service, issued):
    """`issued` maps each call id that this server made up to the message that it was sent in."""
    check_common(body, OPENAI_FIELDS | EXTRA_FIELDS.get(service, set()))
    require("stream_options" not in body or body.get("stream"), "stream_options needs stream")
    require(service != "moonshot" or "temperature" not in body, "invalid temperature")
    if service == "openai":
        require("max_tokens" not in body, "Unsupported parameter: 'max_tokens'")
        needs_responses = body["model"].startswith(("gpt-6", "gpt-5.2-pro"))
        require(not needs_responses, "This model is only supported in v1/responses")
        effort = "none" if body["model"].startswith("gpt-5.6") else None
        is_allowed = "tools" not in body or body.get("reasoning_effort") == effort
        require(is_allowed, "Function tools with reasoning_effort are not supported")
    require(all(tool["type"] == "function" for tool in body.get("tools", ())), "tool type")
    check_tools([tool["function"] for tool in body.get("tools", ())], "parameters", service)

    unanswered = []
    for message in body["messages"]:
        role = message["role"]
        require(role in ("system", "user", "assistant", "tool"), f"invalid role {role!r}")
        if role != "assistant":
            require(set(message) <= MESSAGE_FIELDS, f"Unknown name in a {role} message")
        if role == "tool":
            call_id = message["tool_call_id"]
            require(call_id in unanswered, f"tool_call_id {call_id} not found")
            require(isinstance(message["content"], str), "a tool's content must be text")
            unanswered.remove(call_id)
            continue
        require(not unanswered, f"tool_call_ids did not have response messages: {unanswered}")
        tool_calls = message.get("tool_calls")
        require(tool_calls != [], "tool_calls must not be an empty array")
        require(tool_calls or is_filled(message.get("content")), f"{role} must not be empty")
        if role == "assistant":
            check_openai_assistant(message, service, issued)
            unanswered = [each["id"] for each in tool_calls or ()]
            require(len(set(unanswered)) == len(unanswered), "tool call ids must be unique")
    require(not unanswered, f"tool_call_ids did not have response messages: {unanswered}")
    require(role in ("user", "tool"), "the last message must be from the user or a tool")


def check_openai_assistant(message, service, issued):
    tool_calls = message.get("tool_calls") or []
    for each in tool_calls:
        require(each["type"] == "function" and each["id"], "a tool call needs a type and an id")
        require(len(each["id"]) <= (40 if service == "openai" else 64), "the id is too long")
        require(NAME.fullmatch(each["function"]["name"]), "a past call's name is invalid")
        try:
            parse(each["function"]["arguments"])
        except Rejected:
            raise Rejected("invalid tool call arguments")
    if service in ("openai", "gemini"):
        require(set(message) <= MESSAGE_FIELDS, "Unknown name in an assistant message")
        known = {"id", "type", "function"} | ({"extra_content"} if service == "gemini" else set())
        require(all(set(each) <= known for each in tool_calls), "Unknown name in a tool call")
    if service == "deepseek":
        require("reasoning_content" in message, "reasoning_content must be passed back")
    if not tool_calls:
        return
    if service == "moonshot":
        require(message.get("content") != "", "text content must not be empty")
        problem = "reasoning_content is missing in assistant tool call message"
        require("reasoning_content" in message, problem)
    sent = issued.get(tool_calls[0]["id"], {})
    for key in set(sent) - MESSAGE_FIELDS - {"reasoning_item"}:
        require(message.get(key) == sent[key], f"{key} must be passed back unchanged")
    if service == "gemini":
        signature = sent["tool_calls"][0]["extra_content"] if sent else SKIP_SIGNATURE
        require(tool_calls[0].get("extra_content") == signature, "missing a thought_signature")


def check_anthropic(body, headers, issued):
    require(headers.get("anthropic-version"), "anthropic-version: header is required")
    check_common(body, ANTHROPIC_FIELDS)
    require(isinstance(body.get("max_tokens"), int), "max_tokens: Field required")
    check_tools(body.get("tools", ()), "input_schema", "anthropic")
    require(body["messages"][0]["role"] == "user", "the first message must use the user role")
    require(body["messages"][-1]["role"] == "user", "the last message must use the user role")

    drops_unbound = check_thinking(body, headers)

    unanswered, seen = [], []
    for place, message in enumerate(body["messages"]):
        require(set(message) == {"role", "content"}, "Extra inputs are not permitted")
        require(message["role"] in ("user", "assistant"), "Unexpected role")
        blocks = message["content"]
        blocks = [{"type": "text", "text": blocks}] if isinstance(blocks, str) else blocks
        require(blocks, "all messages must have non-empty content")
        results = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        require(sorted(results) == sorted(unanswered), "tool_use ids without tool_result blocks")
        leading = blocks[: len(results)]
        require(all(block["type"] == "tool_result" for block in leading), "results come first")
        require("thinking" not in blocks[-1]["type"], "the final block cannot be thinking")
        for block in blocks:
            check_anthropic_block(block)
        unanswered = [block["id"] for block in blocks if block["type"] == "tool_use"]
        seen += unanswered
        require(len(set(seen)) == len(seen), "tool_use ids must be unique")
        if unanswered and unanswered[0] in issued:
            sent = issued[unanswered[0]]["content"]
            is_same = thinking_of(blocks) == thinking_of(sent)
            require(is_same, "thinking blocks must remain as they were in the original response")
            is_bound = issued[unanswered[0]]["prefix"] == prefix_of(body, place)
            is_checked = BINDS_THINKING.match(body["model"]) and not drops_unbound
            require(is_bound or not is_checked, "The block is bound to a different conversation")


def check_thinking(body, headers):
    """Whether thinking that is bound to another prefix is to be dropped."""
    is_old = re.match(r"claude-(3|\w+-4-[015])", body["model"])
    require(not (is_old and "thinking" in body), "adaptive thinking is not supported")
    require(not (is_old and "output_config" in body), "effort is not supported")
    binding = body.get("thinking", {}).get("block_binding")
    has_beta = "thinking-binding-controls-2026-08-01" in headers.get("anthropic-beta", "")
    require(has_beta or not binding, "thinking.block_binding: Extra inputs are not permitted")
    return binding == {"prefix_mismatch_behavior": "drop_block"}


def prefix_of(body, place):
    return body.get("system"), body.get("tools"), body["messages"][:place]


def check_anthropic_block(block):
    if block["type"] == "text":
        require(set(block) == {"type", "text"}, "Extra inputs are not permitted")
        require(is_filled(block["text"]), "text content blocks must contain non-whitespace text")
    elif block["type"] == "tool_use":
        require(set(block) <= {"type", "id", "name", "input", "caller"}, "Extra inputs")
        require(re.fullmatch(r"[A-Za-z0-9_-]+", block["id"]), "tool_use.id should match pattern")
        require(NAME.fullmatch(block["name"]), "tool_use.name should match pattern")
        require(isinstance(block["input"], dict), "tool_use.input should be a valid dictionary")
    elif block["type"] == "tool_result":
        require(not block.get("is_error") or block["content"], "an error result needs content")
    elif block["type"] == "thinking":
        require(block.get("signature"), "Invalid signature in thinking block")


def thinking_of(blocks):
    return [(place, block) for place, block in enumerate(blocks) if "thinking" in block["type"]]
