"""Erase all that a device has stored, with its keys and its PIN. The firmware stays.

It needs no PIN. The SD card holds old chats, the agent's folder, photos and recordings, which
stay unless you choose to erase them.
"""

import sys
from argparse import ArgumentParser, Namespace

from tabclaw import discovery
from tabclaw.cli import flags
from tabclaw.cli.terminal import prompt, report, say
from tabclaw.errors import UserError
from tabclaw.restarting import reconnect

ERASING_S = 900  # The flash takes a minute, and a full card much longer.
_ERASES = "This erases every chat, memory, note, app, setting and key, and cannot be undone."
_ON_CARD = "old chats, the agent's folder, photos and recordings"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--card", action="store_true", help="erase tabclaw's files on the card too")
    parser.add_argument("--yes", action="store_true", help="do not ask first")
    flags.add_port(parser)
    flags.add_json(parser)


def run(options: Namespace) -> None:
    with discovery.find(options.port) as link:
        if not options.yes:
            _confirm(options)
        boot_id = link.request("hello")["boot_id"]
        link.request("factory_reset", confirm="erase", card=options.card)
    say("Erasing. If the power is cut, it goes on at the next start.")
    reconnect(link.port, boot_id, ERASING_S).close()
    card = "were erased, if the card could be read" if options.card else "are still there"
    report(options, {"card": options.card}, f"Erased. The SD card's {_ON_CARD} {card}.")


def _confirm(options: Namespace) -> None:
    if not sys.stdin.isatty():
        raise UserError(f"{_ERASES} Give --yes to go on.")
    say(_ERASES)
    if not options.card:
        options.card = prompt(f"Erase the SD card's {_ON_CARD} too? [y/N]").lower() in ("y", "yes")
    if prompt("Type erase to go on") != "erase":
        raise UserError("Nothing was changed.")
