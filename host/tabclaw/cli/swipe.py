"""Drag a finger from one point of the screen to another. It is 720x1280, or 1280x720 in landscape.

tabclaw swipe 360 900 360 300    scrolls down
tabclaw swipe 8 600 300 600      goes back
"""

import time
from argparse import ArgumentParser, Namespace

from tabclaw import discovery
from tabclaw.cli import flags
from tabclaw.cli.terminal import write_json
from tabclaw.errors import UserError

STEPS = 12
MAX_MS = 10_000


def configure(parser: ArgumentParser) -> None:
    for name in ("x1", "y1", "x2", "y2"):
        parser.add_argument(name, type=int, help="in pixels, from the top left corner")
    parser.add_argument("--ms", type=int, default=300, help="how long it takes (default: 300)")
    flags.add_port(parser)
    flags.add_json(parser)


def run(options: Namespace) -> None:
    start, end = (options.x1, options.y1), (options.x2, options.y2)
    if not 0 <= options.ms <= MAX_MS:
        raise UserError(f"--ms is from 0 to {MAX_MS}.")
    with discovery.connect(options.port) as link:
        tree = link.request("ui_tree")
        width, height = tree["width"], tree["height"]
        if not all(0 <= x < width and 0 <= y < height for x, y in (start, end)):
            raise UserError(f"x is from 0 to {width - 1}, and y from 0 to {height - 1}.")
        link.request("touch_inject", action="down", x=start[0], y=start[1])
        try:
            for step in range(1, STEPS + 1):
                time.sleep(options.ms / 1000 / STEPS)
                x, y = (a + (b - a) * step // STEPS for a, b in zip(start, end))
                link.request("touch_inject", action="move", x=x, y=y)
        finally:
            link.request("touch_inject", action="up")
    if options.json:
        write_json({"from": start, "to": end})
