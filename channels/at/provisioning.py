"""The AT commands cfg, wifi and im. Secrets go in and never come out."""

from typing import TYPE_CHECKING

from channels.at import arguments
from system.errors import Failure

if TYPE_CHECKING:
    from channels.at.arguments import CallCommand
    from system.shapes import JsonIn

_MODEL_FIELDS = {"url": "base_url", "key": "api_key", "model": "model"}
_BACKENDS = {"0": "", "1": "anthropic", "2": "anthropic"}
_SEARCH_FIELDS = {"tavily": "api_key", "brave": "api_key", "searxng": "base_url"}


async def configure(call: CallCommand, rest: str) -> list[str]:
    name, _, value = rest.partition(",")
    name = name.strip().lower()
    if name == "wifi" and len(network := arguments.split(value)) in (1, 2):
        await call("wifi_config", ssid=network[0], **{"pass": "".join(network[1:])})
        return []
    if name == "search":
        return await _search(call, [each.strip() for each in arguments.split(value)])
    had_key = (await call("llm_config_get"))["has_key"]
    if name == "backend" and value.strip() in _BACKENDS:
        await call("llm_set", field="provider", value=_BACKENDS[value.strip()])
    elif name in _MODEL_FIELDS and len(given := arguments.split(value)) == 1:
        await call("llm_set", field=_MODEL_FIELDS[name], value=given[0])
    elif rest:
        raise arguments.usage("cfg[,url|key|model|backend,<value>] or cfg,wifi,<ssid>,<password>")
    state = await call("llm_config_get")
    lines = [
        "url=" + state["base_url"],
        "model=" + state["model"],
        "provider=" + state["provider"],
        "key=" + ("set" if state["has_key"] else "not set"),
    ]
    if had_key and not state["has_key"] and name == "url":
        lines.append("The saved key and model were for another service. Set them again.")
    return lines


async def _search(call: CallCommand, given: list[str]) -> list[str]:
    """A key alone is Tavily's, as in Ameba-Claw."""
    fields: dict[str, str] = {}
    provider = given.pop(0).lower() if given and given[0].lower() in _SEARCH_FIELDS else ""
    if len(given) > 2 or not all(given) or (provider and not given):
        raise arguments.usage("cfg,search[,brave|tavily],<key>[,<count>] or searxng,<url> or clear")
    if given and given[0].lower() in ("clear", "off"):
        fields = {"provider": "off"}
    elif given:
        provider = provider or "tavily"
        fields = dict(zip((_SEARCH_FIELDS[provider], "count"), given), provider=provider)
    state = await call("search_config", **fields)
    key = "set" if state["has_key"] else "not set"
    return ["search=" + state["provider"], "key=" + key, f"count={state['count']}"]


async def wifi(call: CallCommand, rest: str) -> list[str]:
    if rest == "clear":
        await call("wifi_config", ssid="")
    elif rest:
        raise arguments.usage("wifi[,clear]")
    status = await call("wifi_status")
    return [f"{name}={status[name]}" for name in ("state", "ssid", "ip", "reason")]


async def channels(call: CallCommand, rest: str) -> list[str]:
    given = arguments.split(rest)
    if not given:
        return [_status(channel) for channel in (await call("channels"))["channels"]]
    if given in (["pair"], ["pair", "guest"]):
        role = "guest" if given[1:] else "owner"
        return ["code=" + (await call("pairing", op="code", role=role))["code"]]
    channel = await call("channel", name=given[0])
    name, fields = channel["name"], [field["name"] for field in channel["fields"]]
    is_code = len(given) == 3 and given[1] == "code"
    values = [] if is_code else _without_fixed_option(name, given[1:])
    if is_code:
        await call("channel_config", name=name, code=given[2])
    elif values in (["clear"], ["login"]):
        await call("channel_config", name=name, forget=values == ["clear"], sign_out=True)
    elif len(values) > len(fields) and values != ["status"]:
        form = "".join([f",<{field}>" for field in fields])
        raise arguments.usage(f"im,{name}{form} or status or clear")
    elif values != ["status"]:
        await call("channel_config", name=name, values=dict(zip(fields, values)))
    channel = await call("channel", name=name)
    return [_status(channel)] + (["qr=" + channel["qr"]] if channel["qr"] else [])


def _without_fixed_option(name: str, values: list[str]) -> list[str]:
    """Ameba-Claw's forms may end in an option that is no field here."""
    option = values[-1].strip() if values else ""
    if name == "qq" and len(values) == 3 and option.isdigit():
        if option not in ("0", "2"):
            raise arguments.usage("im,qq,<app_id>,<app_secret>[,<0 or 2>]")
        return values[:2]
    if name == "wechat" and len(values) == 2:
        if option not in ("", "bot"):
            raise Failure("bad_request", "WeChat's app ID can only be bot. Leave it out.")
        return values[:1]
    return values


def _status(channel: JsonIn) -> str:
    return f"{channel['name']}={channel['state']} {channel['detail']}".rstrip()
