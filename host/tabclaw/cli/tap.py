"""Tap the screen at a point, counted in pixels from its top left corner."""

from argparse import ArgumentParser, Namespace

from tabclaw import discovery
from tabclaw.cli import flags


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("x", type=int, help="0 to 719, or to 1279 in landscape")
    parser.add_argument("y", type=int, help="0 to 1279, or to 719 in landscape")
    flags.add_port(parser)


def run(options: Namespace) -> None:
    with discovery.connect(options.port) as link:
        link.request("touch_inject", action="tap", x=options.x, y=options.y)
