"""Save the device's conversations, notes, memory, apps and settings in a ZIP file.

Passwords, API keys, pairings, trusted keys and approvals given "Always" are not in it. Nor is the
SD card. The approvals of each chat and job are.
"""

from argparse import ArgumentParser, Namespace
from datetime import datetime
from pathlib import Path

from tabclaw import backups, discovery, transfer
from tabclaw.cli import flags
from tabclaw.cli.terminal import report
from tabclaw.errors import UserError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, nargs="?", help="default: tabclaw-DATE-TIME.zip")
    flags.add_port(parser)
    flags.add_json(parser)


def run(options: Namespace) -> None:
    now = datetime.now().astimezone()
    file = options.file or Path(f"tabclaw-{now:%Y%m%d-%H%M%S}.zip")
    if file.is_dir() or not file.parent.is_dir():
        raise UserError(f"{file} must be a file's name, in a folder that exists.")
    with discovery.connect(options.port) as link:
        hello = link.request("hello")
        facts = {"fw": hello["fw"], "mac": hello["mac"], "time": now.isoformat(timespec="seconds")}
        backup = backups.Backup(facts | {"settings": link.request("settings")["values"]}, {})
        sizes = transfer.sizes_to_back_up(link)
        with transfer.progress("Backing up", sum(sizes.values())) as advance:
            backup.files = {path: transfer.read(link, path, advance) for path in sizes}
    backups.save(backup, file)
    facts = {"file": str(file), "files": len(backup.files), "size": backup.size}
    report(options, facts, f"Saved {len(backup.files)} files ({backup.size:,} bytes) in {file}")
