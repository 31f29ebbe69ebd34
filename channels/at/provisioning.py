"""cfg, wifi and im. Secrets go in and never come out."""

from typing import Any

from channels.at import arguments
from system import keys
from system.errors import Failure

_MODEL_FIELDS = {"url": "base_url", "key": "api_key", "model": "model"}
_BACKENDS = {"0": "", "1": "anthropic", "2": "anthropic"}
_NO_SEARCH = "There is no built-in web search, so the key was not saved. An MCP server can add one."


async def configure(parts: Any, rest: str) -> list[str]:
    name, _, value = rest.partition(",")
    name, settings = name.strip().lower(), parts.settings
    if name == "wifi" and len(network := arguments.split(value)) in (1, 2):
        await parts.serial.call("wifi_config", {"ssid": network[0], "pass": "".join(network[1:])})
        return []
    if name == "search":
        raise Failure("unknown", _NO_SEARCH)
    had_key = bool(settings[keys.LLM_API_KEY])
    if name == "backend" and value.strip() in _BACKENDS:
        settings.set("llm_provider", _BACKENDS[value.strip()])
    elif name in _MODEL_FIELDS and len(given := arguments.split(value)) == 1:
        await _set_model(parts, _MODEL_FIELDS[name], given[0])
    elif rest:
        raise arguments.usage("cfg[,url|key|model|backend,<value>] or cfg,wifi,<ssid>,<password>")
    state = await parts.serial.call("llm_config_get", {})
    lines = [
        "url=" + state["base_url"],
        "model=" + state["model"],
        "provider=" + state["provider"],
        "key=" + ("set" if state["has_key"] else "not set"),
    ]
    if had_key and not state["has_key"] and name == "url":
        lines.append("The saved key and model were for another service. Set them again.")
    return lines


async def _set_model(parts: Any, field: str, value: str) -> None:
    settings = parts.settings
    if field != "base_url":
        settings.set("llm_" + field, value)
        return
    given = {field: value}
    if not settings[keys.LLM_BASE_URL]:  # What was set before the first address was meant for it.
        given |= {name: settings.get("llm_" + name) for name in ("api_key", "model", "provider")}
    await parts.serial.call("llm_config", given)


async def wifi(parts: Any, rest: str) -> list[str]:
    if rest == "clear":
        parts.settings.update({"wifi_ssid": "", "wifi_password": ""})
    elif rest:
        raise arguments.usage("wifi[,clear]")
    return [f"{name}={getattr(parts.wifi, name)}" for name in ("state", "ssid", "ip", "reason")]


async def channels(parts: Any, rest: str) -> list[str]:
    manager = parts.channels
    given = arguments.split(rest)
    if not given:
        return [_status(manager, kind) for kind in manager.kinds]
    if given in (["pair"], ["pair", "guest"]):
        return ["code=" + parts.people.invite(as_owner=len(given) == 1).digits]
    kind = manager.kind(given[0])
    values, remarks = _without_fixed_option(kind.name, given[1:])
    if values == ["clear"]:
        manager.forget(kind)
    elif values == ["login"]:
        manager.sign_out(kind)
    elif len(values) > len(kind.fields) and values != ["status"]:
        form = "".join([f",<{field.name}>" for field in kind.fields])
        raise Failure("bad_request", f"Use AT+CLAW=im,{kind.name}{form} or status or clear")
    elif values != ["status"]:
        manager.configure(kind, {each.name: value for each, value in zip(kind.fields, values)})
    link = manager.links.get(kind.name)
    qr = ["qr=" + link.qr] if link and link.qr else []
    return [_status(manager, kind)] + qr + remarks


def _without_fixed_option(name: str, values: list[str]) -> tuple[list[str], list[str]]:
    """Ameba-Claw's forms may end in an option that is no field here. Also gives what to say."""
    option = values[-1].strip() if values else ""
    if name == "qq" and len(values) == 3 and option.isdigit():
        if option not in ("0", "2"):
            raise arguments.usage("im,qq,<app_id>,<app_secret>[,<0 or 2>]")
        return values[:2], ["Replies go as plain text, not as Markdown."] if option == "2" else []
    if name == "wechat" and len(values) == 2:
        if option not in ("", "bot"):
            raise Failure("bad_request", "WeChat's app ID can only be bot. Leave it out.")
        return values[:1], []
    return values, []


def _status(manager: Any, kind: Any) -> str:
    described = manager.describe(kind)
    return f"{kind.name}={described['state']} {described['detail']}".rstrip()
