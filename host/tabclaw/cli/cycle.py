"""Build, flash without erasing, reconnect, run a smoke test, and write a report.

A simulator is rebuilt and restarted instead. The smoke test only looks: it sends no chat, touch
or setting. The report holds outcomes, times and counts, and nothing that the device said.
"""

import json
import os
import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from tabclaw import discovery, smoke
from tabclaw.cli import flags
from tabclaw.cli.terminal import report, say
from tabclaw.errors import UserError
from tabclaw.link import Link, LinkError
from tabclaw.restarting import reconnect, restart


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--skip-build", action="store_true", help="use the last build")
    add("--skip-flash", action="store_true", help="test what the device runs now")
    add("--board", choices=("tab5", "tab5x"), help="needed only if the device does not answer")
    add("--listen", type=float, default=3, metavar="S", help="watch the log so long (default: 3)")
    add("--probe", action="store_true", help="also write, read back and remove a 5 KB file")
    add("--capture", action="store_true", help="also read the screen, and keep only its size")
    add("--screenshot", action="store_true", help="and keep the picture, whatever it shows")
    add("--out", type=Path, help="the report's folder (default: build/cycles/DATE-TIME)")
    flags.add_port(parser)
    flags.add_json(parser)


def run(options: Namespace) -> None:
    folder = options.out or Path(f"build/cycles/{datetime.now():%Y%m%d-%H%M%S}")
    folder.mkdir(parents=True, exist_ok=True)
    cycle = _Cycle(options, folder)
    try:
        cycle.run()
        cycle.facts["ok"] = True
    finally:
        file = folder / "run.json"
        file.write_text(json.dumps(cycle.facts, indent=1) + "\n")
        verdict = "Passed" if cycle.facts["ok"] else "Failed"
        report(options, cycle.facts | {"report": str(file)}, f"{verdict}. The report is {file}")


class _Cycle:
    def __init__(self, options: Namespace, folder: Path) -> None:
        self._options = options
        self._folder = folder
        self.facts: dict[str, Any] = {"version": 1, "ok": False, "steps": []}

    def run(self) -> None:
        options = self._options
        with self._step("find"):
            port, board = self._find()
        if not options.skip_build:
            with self._step("build"):
                builder = (
                    ("tabclaw.sim.build",) if board == "sim" else ("tabclaw.tab5.build", board)
                )
                _run_module("The build", *builder)
        if not options.skip_flash:
            with self._step("flash"):
                if board == "sim":
                    with discovery.connect(port) as link:
                        restart(link).close()
                else:
                    _run_module("Flashing", "tabclaw", "flash", f"build/{board}", f"--port={port}")
        with ExitStack() as stack:
            with self._step("reconnect"):
                link = stack.enter_context(reconnect(port))
            self._test(link)

    def _test(self, link: Link) -> None:
        options = self._options
        with self._step("smoke") as found:
            smoke.watch(link, options.listen, found)
        if options.probe:
            with self._step("probe") as found:
                found["bytes"] = smoke.probe_flash(link)
        if options.capture or options.screenshot:
            with self._step("capture") as found:
                picture = link.capture()
                found["size"] = picture.size
                if picture.getcolors(1):
                    raise UserError("The screen is blank.")
                if options.screenshot:
                    picture.save(self._folder / "screen.png")

    def _find(self) -> tuple[str, str]:
        """Firmware that no longer answers is the likeliest to need flashing."""
        options = self._options
        try:
            with discovery.connect(options.port) as link:
                return link.port, options.board or link.request("hello")["board"]
        except LinkError as error:
            named = options.port or os.environ.get("TABCLAW_PORT")
            ports = [named] if named else discovery.usb_ports()
            if len(ports) != 1 or options.skip_flash:
                raise
            if not options.board:
                raise LinkError(f"{error}\nTo flash it all the same, give --board.") from error
            return ports[0], options.board

    @contextmanager
    def _step(self, name: str) -> Iterator[dict[str, Any]]:
        step: dict[str, Any] = {"name": name, "ok": False}
        self.facts["steps"].append(step)
        say(f"{name}...")
        started = time.monotonic()
        try:
            yield step
            step["ok"] = True
        finally:
            step["ms"] = round((time.monotonic() - started) * 1000)


def _run_module(label: str, *arguments: str) -> None:
    """Its output goes to standard error, which leaves standard output to the result."""
    if subprocess.run([sys.executable, "-m", *arguments], stdout=sys.__stderr__).returncode:
        raise UserError(f"{label} failed. Its messages are above.")
