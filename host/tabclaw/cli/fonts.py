"""Install the font pack, for Japanese, Korean and traditional Chinese.

tabclaw fonts install       makes the pack, which needs npm, and sends it to the device
tabclaw fonts save [FILE]   writes it to fonts.pack, for an SD card
tabclaw fonts remove
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tabclaw import discovery, transfer
from tabclaw.cli import flags
from tabclaw.cli.terminal import report
from tabclaw.errors import UserError
from tabclaw.generate import language_pack

NAME = "fonts.pack"
PATH = transfer.device_path(NAME)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("install", "save", "remove"))
    parser.add_argument("file", type=Path, nargs="?", default=Path(NAME), help="for `save`")
    flags.add_port(parser)
    flags.add_json(parser)


def run(options: Namespace) -> None:
    if options.action == "remove":
        with discovery.connect(options.port) as link:
            if link.request("font_pack")["state"] != "none":
                link.request("fs_remove", path=PATH)
        report(options, {"state": "none"}, "The device has no font pack now.")
        return
    data = language_pack.build().read_bytes()
    if options.action == "save":
        file = options.file / NAME if options.file.is_dir() else options.file
        file.write_bytes(data)
        report(
            options, {"file": str(file), "size": len(data)}, f"Wrote {file} ({len(data):,} bytes)"
        )
        return
    with discovery.connect(options.port) as link:
        with transfer.progress("Writing", len(data)) as advance:
            transfer.write(link, PATH, data, advance)
        if problem := link.request("font_pack")["problem"]:
            raise UserError(problem)
    report(
        options,
        {"state": "ready", "size": len(data)},
        f"Installed the font pack ({len(data):,} bytes).",
    )
