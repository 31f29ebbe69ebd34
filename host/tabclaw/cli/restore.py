"""Put a backup's files and settings on a device, in place of those that it has.

A restore that does not fit changes nothing. One that is cut off goes on when the device is back,
or when you run it again. What a backup does not hold stays as it is on the device, and is listed.
"""

import sys
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tabclaw import backing_up, backups, discovery, restoring
from tabclaw.backing_up import DRAFT, listed
from tabclaw.cli import flags
from tabclaw.cli.terminal import prompt, report, say
from tabclaw.errors import UserError
from tabclaw.link import Link, LinkError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="as tabclaw backup wrote it")
    parser.add_argument("--yes", action="store_true", help="do not ask first")
    flags.add_port(parser)
    flags.add_json(parser)


def run(options: Namespace) -> None:
    with (
        backups.opened(options.file) as backup,
        discovery.connect(options.port) as link,
        tempfile.TemporaryDirectory(prefix="tabclaw-") as folder,
    ):
        plan = _first_look(link, backup)
        preview = link.request("restore", op="preview", settings=backup.facts["settings"])
        if not options.yes:
            _confirm(backup, plan, preview["erased"])
        kept = [t for t in backing_up.describe(link)["left_out"] if t not in preview["erased"]]
        say("Restarting to restore")
        restore = restoring.Restore(link, backup, Path(folder))
        try:
            restore.run()
            away = backing_up.out_of_reach(restore.link)
        finally:
            restore.link.close()
    lacking = [title for title in backup.facts["left_out"] if title not in kept]
    lists = {
        "removed": sorted(restore.removed),
        "kept": kept,
        "erased": preview["erased"],
        "not_restored": lacking
        + backup.facts["missing"]
        + [each for each in away if each not in backup.facts["missing"]]
        + [f"The setting {key}, which the device did not take" for key in preview["refused"]]
        + [f"{path}, which the device did not take" for path in plan.skipped],
    }
    count = len(backup.files) - len(plan.skipped)
    report(
        options,
        {"files": count, "size": backup.size} | lists,
        f"Restored {count:,} files, and removed {len(restore.removed):,} others."
        + listed("Not restored:", lists["not_restored"])
        + listed("Erased, as it was for another server:", lists["erased"])
        + listed("The device kept its own:", kept),
    )


def _first_look(link: Link, backup: backups.Backup) -> restoring.Plan:
    last_update = link.exchange({"type": "update"}).get("last") or {}
    if last_update.get("outcome") == "trial":
        raise UserError("A restart now would undo the update that is on trial. Try in a minute.")
    try:
        restoring.add_moved_conversations(link, backup)
        return restoring.plan(link, backup, compares_contents=False)
    except LinkError:
        raise
    except UserError as error:
        raise UserError(f"The backup was not restored. {error} Nothing was changed.") from error


def _confirm(backup: backups.Backup, plan: restoring.Plan, erased: list[str]) -> None:
    others = sum(not path.endswith(DRAFT) for path in plan.removals)
    change = f"This puts {len(backup.files):,} files on the device, and deletes {others:,} others."
    change += "".join(f" {title} is for another server, and is erased." for title in erased)
    if missing := backup.facts["missing"]:
        change = listed("The backup lacks:", missing).lstrip() + "\n" + change
    if not sys.stdin.isatty():
        raise UserError(f"{change} Give --yes to go on.")
    if prompt(f"{change} Go on? [y/N]").lower() not in ("y", "yes"):
        raise UserError("Nothing was changed.")
