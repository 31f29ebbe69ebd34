"""Save all that you have on the device and its SD card in a ZIP file.

If some of it cannot be read, nothing is saved, and what is missing is named. Passwords, API keys,
pairings and the like are never in it, and are listed.
"""

import tempfile
from argparse import ArgumentParser, Namespace
from datetime import datetime
from pathlib import Path

from tabclaw import backing_up, backups, discovery
from tabclaw.backing_up import listed
from tabclaw.cli import flags
from tabclaw.cli.terminal import report
from tabclaw.errors import UserError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, nargs="?", help="default: tabclaw-DATE-TIME.zip")
    parser.add_argument("--no-media", action="store_true", help="leave out photos and recordings")
    parser.add_argument("--partial", action="store_true", help="save even if some is missing")
    flags.add_port(parser)
    flags.add_json(parser)


def run(options: Namespace) -> None:
    file = options.file or Path(f"tabclaw-{datetime.now().astimezone():%Y%m%d-%H%M%S}.zip")
    if file.is_dir() or not file.parent.is_dir():
        raise UserError(f"{file} must be a file's name, in a folder that exists.")
    # Beside the file, as the system's own temporary folder may be too small for a card.
    with tempfile.TemporaryDirectory(prefix=".tabclaw-", dir=file.parent) as folder:
        with discovery.connect(options.port) as link:
            backup = backing_up.gather(link, Path(folder), not options.no_media, options.partial)
        backups.save(backup, file)
    on_card = sum(path.startswith(backups.CARD) for path in backup.files)
    card = f"{on_card:,} are from the SD card" if backup.facts["card"] else "No SD card was read"
    lists = {key: backup.facts[key] for key in ("card", "left_out", "missing")}
    report(
        options,
        {"file": str(file), "files": len(backup.files), "size": backup.size} | lists,
        f"Saved {len(backup.files):,} files ({backup.size:,} bytes) in {file}. {card}."
        + listed("Left out:", lists["left_out"])
        + listed("Missing:", lists["missing"]),
    )
