"""Test every part of the device, and print a report to paste.

The report holds no key, network name or address. The exit status is 1 if a part fails.
"""

import platform
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from importlib.metadata import version

from tabclaw import benching, discovery
from tabclaw.cli import flags
from tabclaw.cli.terminal import report, write, write_json
from tabclaw.errors import UserError
from tabclaw.link import DeviceError, Link

CHECK_TIMEOUT_S = 30
PANELS = ("auto", "ili9881c", "st7123", "st7121")
_MARKS = {"ok": "ok", "skipped": "skip", "failed": "FAIL"}


def configure(parser: ArgumentParser) -> None:
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--bench",
        action="store_true",
        help="in place of the tests, measure the device's speed; it ends with a restart",
    )
    instead.add_argument(
        "--panel",
        type=str.lower,
        choices=PANELS,
        help="in place of the tests, store which panel to start from the next boot on",
    )
    flags.add_port(parser)
    flags.add_json(parser)


def run(options: Namespace) -> None:
    with discovery.connect(options.port) as link:
        try:
            if options.panel:
                link.request("hw_panel", choose=options.panel)
                report(options, {"panel": options.panel}, "Stored. Restart the device to use it.")
            elif options.bench:
                _measure(link, options.json)
            else:
                _examine(link, options.json)
        except DeviceError:
            if link.request("safe_mode")["active"]:
                raise UserError(_in_safe_mode(link)) from None
            raise


def _examine(link: Link, as_json: bool) -> None:
    hello = link.request("hello")
    host = f"tabclaw {version('tabclaw')} on {platform.system()}"
    names = link.request("doctor")["checks"]
    if not as_json:
        write(f"Firmware {hello['fw']} on {hello['board']}, tested from {host}\n")
    results = []
    for name in names:
        reply = link.request("doctor", CHECK_TIMEOUT_S, check=name)
        results.append({key: reply[key] for key in ("check", "verdict", "detail")})
        if not as_json:  # Line by line, so that a check that hangs the device is the next one.
            write(f"{_MARKS[reply['verdict']]:<6}{name:<{max(map(len, names))}}  {reply['detail']}")
    if as_json:
        write_json({"fw": hello["fw"], "board": hello["board"], "host": host, "checks": results})
    if failed := [result["check"] for result in results if result["verdict"] == "failed"]:
        raise UserError(f"These failed: {', '.join(failed)}.")


def _measure(link: Link, as_json: bool) -> None:
    hello = link.request("hello")
    if not as_json:
        write(f"Firmware {hello['fw']} on {hello['board']}. Do not touch it for a minute.\n")
    figures = []
    for figure in benching.figures(link):
        figures.append(asdict(figure))
        if not as_json:
            value = "skip" if figure.value is None else f"{figure.value:,.2f}"
            write(f"{figure.name:<60}{value:>11} {figure.unit:<9} {figure.against}".rstrip())
    if as_json:
        write_json({"fw": hello["fw"], "board": hello["board"], "figures": figures})


def _in_safe_mode(link: Link) -> str:
    reason = link.request("safe_mode")["reason"]
    return f"The device is in safe mode, which tests no parts. {reason}".rstrip()
