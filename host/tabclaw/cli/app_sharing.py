"""The actions of `tabclaw app` that deal in packages: pack, install and pair."""

import re
import sys
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from tabclaw import discovery, installing, packing, pushing, transfer
from tabclaw.cli import flags
from tabclaw.cli.terminal import prompt, report, say, write
from tabclaw.errors import UserError
from tabclaw.link import Link, Message


def configure(add: flags.AddAction) -> None:
    command = add("pack", pack)
    command.add_argument("file", type=Path, help="a .py file, or a folder with a main.py")
    command.add_argument(
        "--key", type=Path, help="to sign with; default: ~/.config/tabclaw/apps.pem"
    )
    command.add_argument(
        "--device", default="", metavar="MAC", help="sign it for this device alone"
    )
    command.add_argument("--out", type=Path, help="just this one: a .tabapp, or a signed .json")
    command = add("install", install, flags.add_port, flags.add_json)
    command.add_argument("package", help="a file here, an address, or a path under /sdcard")
    command.add_argument("-y", "--yes", action="store_true", help="allow what it asks for")
    add("pair", pair, flags.add_port)


def pack(options: Namespace) -> None:
    """Write NAME.tabapp, which anyone can install, and with a key a signed push too."""
    app, key, out = packing.read_app(options.file), options.key or pushing.key_path(), options.out
    app.check_syntax()
    ending = out.suffix.lower() if out else ""
    must_sign = bool(options.key or options.device or ending == ".json")
    signs = (must_sign or key.exists()) and ending not in packing.ARCHIVE_ENDINGS
    if not (out and signs):
        _save(out or Path(app.name + packing.ENDING), app.package())
    if signs:
        try:
            data = pushing.package(key, app, options.device)
        except UserError as error:
            if must_sign or out:
                raise
            say(f"No signed push was written. {error}")
        else:
            _save(out or Path(app.name + ".tabclaw.json"), data)
    if not app.has_version:
        say("It has no version. Add “# version: 1.0” to its first comments, and pack it again.")


def install(options: Namespace) -> None:
    """Show what a package asks for, and install it if you agree."""
    with discovery.connect(options.port) as link, ExitStack() as uploads:
        origin = _origin(link, options.package, uploads)
        found = installing.review(link, origin)
        say(_described(found))
        if not options.yes and _needs_a_yes(found):
            if not sys.stdin.isatty():
                raise UserError("Nothing was installed. Give --yes to go on.")
            if prompt("Install it? [y/N]").lower() not in ("y", "yes"):
                raise UserError("Nothing was installed.")
        done = installing.accept(link, origin, found["sha256"], allow=True)
    facts = {key: done[key] for key in ("name", "title", "version", "revision", "permissions")}
    report(options, facts, f"Installed {done['name']}. Open it: tabclaw app run {done['name']}")


def pair(options: Namespace) -> None:
    """Over USB, let this computer push apps over Wi-Fi. It turns the Web UI on."""
    with discovery.connect(options.port) as link:
        device = pushing.pair(link)
    write(f"Paired with {device['mac']} at {device['url']}. Try: tabclaw app push FILE --lan")


def _save(file: Path, data: bytes) -> None:
    file.write_bytes(data)
    write(f"Wrote {file}")


def _origin(link: Link, given: str, uploads: ExitStack) -> Message:
    if re.match("(?i)https?://", given):
        return {"url": given}
    file = Path(given)
    if given.startswith((transfer.CARD, transfer.ROOT + "/")) and not file.exists():
        return {"path": given}
    data = packing.read_app(file).package() if file.is_dir() else installing.read_package(file)
    return {"path": uploads.enter_context(installing.uploaded(link, data)), "file_name": file.name}


def _described(found: Message) -> str:
    lines = [f"{found['title']} {found['version']}".strip() + f" ({found['name']})"]
    lines.append("It asks to:" if found["permissions"] else "It asks for no permission.")
    for each in found["permissions"]:
        lines.append(f"  - {each['wish']}" + " (new)" * bool(each["is_new"] and found["replaces"]))
    if old := found["replaces"]:
        lines.append(
            f"It replaces {old['title']} {old['version']}".strip() + ", and gets its data."
        )
    return "\n".join(lines)


def _needs_a_yes(found: Message) -> bool:
    """An app without a version is likely the owner's own work, of which there is no other copy."""
    replaces_own = found["replaces"] and not found["replaces"]["version"]
    return bool(replaces_own) or any(each["is_new"] for each in found["permissions"])
