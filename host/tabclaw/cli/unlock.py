"""Leave a locked device's USB link open, for mpremote or a terminal.

It locks again after five minutes without a message, or at a restart. Other commands ask for the
PIN themselves, or take it from $TABCLAW_PIN.
"""

from argparse import ArgumentParser, Namespace

from tabclaw import discovery
from tabclaw.cli import flags
from tabclaw.cli.terminal import write


def configure(parser: ArgumentParser) -> None:
    flags.add_port(parser)


def run(options: Namespace) -> None:
    with discovery.connect(options.port) as link:
        link.pin = None
    write("The USB link is open.")
