"""Store Wi-Fi, a model and a time zone on the device.

Without flags it asks for each. With flags it changes only what they name. A password or key
comes from its flag, else from its variable, else from a hidden prompt; flags show in `ps`.
"""

import getpass
import os
import sys
import time
from argparse import ArgumentParser, Namespace

from tabclaw import discovery
from tabclaw.cli import flags
from tabclaw.cli.info import describe_model, describe_wifi
from tabclaw.cli.terminal import prompt, say, write
from tabclaw.errors import UserError
from tabclaw.link import Link, Message
from tabclaw.models.keys import KEY_VARIABLES

JOIN_TIMEOUT_S = 45

_POLL_S = 0.1
_SERVICES = ", ".join(KEY_VARIABLES)


def configure(parser: ArgumentParser) -> None:
    wifi = parser.add_argument_group("Wi-Fi").add_argument
    wifi("--ssid", help="name of a 2.4 GHz network")
    wifi("--password", help="its password (or $TABCLAW_WIFI_PASSWORD)")
    model = parser.add_argument_group("model").add_argument
    model("--provider", help=f"a service with a preset: {_SERVICES}")
    model("--base-url", metavar="URL", help="the API's address, for any other server")
    model("--model", help="the model's name (default: the preset's)")
    model("--api-key", metavar="KEY", help="the service's key (or $TABCLAW_API_KEY)")
    model("--context-tokens", type=int, metavar="N", help="size of the model's window")
    parser.add_argument("--timezone", metavar="ZONE", help="an IANA name, such as Europe/Paris")
    flags.add_port(parser)


def run(options: Namespace) -> None:
    if options.password is not None and not options.ssid:
        raise UserError("--password needs --ssid.")
    is_interactive = not (options.ssid or _model_fields(options) or options.timezone)
    if is_interactive and not sys.stdin.isatty():
        raise UserError("Say what to set with flags (see tabclaw setup --help), or use a terminal.")

    with discovery.connect(options.port) as link:
        if is_interactive:
            say("An empty answer keeps what the device has.")
            options.ssid = prompt("Wi-Fi network")
        if options.ssid:
            _store_wifi(link, options)
        if is_interactive:
            _ask_for_model(options)
        if _model_fields(options):
            _store_model(link, options)
        if is_interactive:
            options.timezone = prompt("Time zone, such as Europe/Paris")
        if options.timezone:
            _store_timezone(link, options.timezone)
        _end_first_run(link)
        if options.ssid:  # Last, so that a network out of range loses none of the rest.
            _wait_for_wifi(link)


def _model_fields(options: Namespace) -> Message:
    names = "provider", "base_url", "model", "api_key", "context_tokens"
    return {name: value for name in names if (value := getattr(options, name))}


def _secret(given: str | None, variable: str, question: str) -> str:
    secret = os.environ.get(variable) if given is None else given
    if secret is None and sys.stdin.isatty():
        return getpass.getpass(f"{question} (hidden): ")
    return secret or ""


def _store_wifi(link: Link, options: Namespace) -> None:
    password = _secret(options.password, "TABCLAW_WIFI_PASSWORD", "Wi-Fi password")
    link.request("wifi_config", **{"ssid": options.ssid, "pass": password})


def _wait_for_wifi(link: Link) -> None:
    deadline = time.monotonic() + JOIN_TIMEOUT_S
    while (wifi := link.request("wifi_status"))["state"] == "connecting":
        if time.monotonic() > deadline:
            break
        time.sleep(_POLL_S)
    if wifi.get("refusal"):
        raise UserError(f"The settings are stored, but Wi-Fi did not join: {wifi['refusal']}")
    if wifi["state"] != "online":
        raise UserError(f"The settings are stored, but Wi-Fi is not up: {describe_wifi(wifi)}")
    write(f"Wi-Fi: {describe_wifi(wifi)}")


def _ask_for_model(options: Namespace) -> None:
    say(f"Services with a preset: {_SERVICES}")
    service = prompt("Model service, or the address of another server")
    if "://" in service:
        options.base_url, options.model = service, prompt("Model")
    elif service:
        options.provider, options.model = service, prompt("Model (empty for the preset's)")


def _store_model(link: Link, options: Namespace) -> None:
    """The device keeps what is left out, unless the service changes."""
    if options.provider or options.base_url:
        options.api_key = _secret(options.api_key, "TABCLAW_API_KEY", "API key")
    link.request("llm_config", **_model_fields(options))
    write(f"Model: {describe_model(link.request('llm_config_get'))}")


def _store_timezone(link: Link, zone: str) -> None:
    stored = link.request("settings", set={"timezone": zone})["values"]
    write(f"Time zone: {stored['timezone']}")


def _end_first_run(link: Link) -> None:
    if link.request("wifi_status")["ssid"] and link.request("llm_config_get")["configured"]:
        link.request("settings", set={"setup_done": True})
