"""Copy a file or a folder from the device.

A path without a leading slash is under /flash. The card's folders are /sdcard/agent and
/sdcard/media. Binary files are fine.
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path, PurePosixPath

from tabclaw import discovery, transfer
from tabclaw.cli import flags
from tabclaw.cli.terminal import report
from tabclaw.errors import UserError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=transfer.device_path, help="such as notes/shopping.md")
    parser.add_argument(
        "--out", default=".", help="a file, a folder, or - for standard output (default: here)"
    )
    flags.add_port(parser)
    flags.add_json(parser)


def run(options: Namespace) -> None:
    path, out = options.path, Path(options.out)
    if options.out == "-" and options.json:
        raise UserError("Standard output can take the file or the JSON, not both.")
    if out.is_dir() or options.out.endswith("/"):
        out /= PurePosixPath(path).name
    with discovery.connect(options.port) as link:
        is_folder = transfer.is_folder(link, path)
        if is_folder and options.out == "-":
            raise UserError(f"{path} is a folder, which standard output cannot take.")
        if is_folder:
            found = {out / inner: entry for inner, entry in transfer.tree(link, path).items()}
            out.mkdir(parents=True, exist_ok=True)
        else:
            found = {out: {"path": path, "size": transfer.size(link, path)}}
        with transfer.progress("Reading", sum(each["size"] for each in found.values())) as advance:
            if options.out == "-":
                sys.stdout.buffer.write(transfer.read(link, path, advance))
                return
            size = sum(transfer.save(link, each["path"], to, advance) for to, each in found.items())
    facts = {"path": path, "file": str(out), "size": size}
    count = f"{len(found):,} files, " * is_folder
    facts |= {"files": len(found)} if is_folder else {}
    report(options, facts, f"Saved {out} ({count}{size:,} bytes)")
