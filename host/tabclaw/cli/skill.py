"""Write a skill on this computer, and manage those on the device.

tabclaw skill new split-bill     writes split-bill/SKILL.md, to start from
tabclaw skill push split-bill    puts the folder on the device, in place of an earlier one
tabclaw skill list
"""

import os
import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tabclaw import discovery, installing, packing, transfer
from tabclaw.cli import flags
from tabclaw.cli.terminal import report, say, write
from tabclaw.errors import UserError
from tabclaw.link import DeviceError, Link, Message

DOCUMENT = "SKILL.md"
MAX_FILES, MAX_BYTES = 1000, 16 * 1024 * 1024  # Of an archive, as on the device.
TIMEOUT_S = 900  # It may unpack all that, and check each script.
MAX_FLASH_UPLOAD_BYTES = 256 * 1024  # A larger one waits on the card.
STARTER = """---
name: {name}
description: Say here when to use it. The agent picks a skill by these words
---
Tell the agent what to do, step by step.
"""
_UNMET = re.compile('despite: "(.*)"')


def configure(parser: ArgumentParser) -> None:
    add, shared = flags.actions(parser), (flags.add_port, flags.add_json)
    add("new", new).add_argument("name")
    add("list", list_, *shared)
    add("show", show, *shared).add_argument("name")
    command = add("push", push, *shared)
    command.add_argument("file", type=Path, help=f"a folder, a ZIP or a {DOCUMENT}")
    command.add_argument("--name", default="", help="to rename it, or pick one of several")
    command = add("install", install, *shared)
    command.add_argument("source", help="a file or folder here, an address, or @owner/name")
    command.add_argument("--name", default="", help="to rename it, or pick one of several")
    command.add_argument(
        "--force", action="store_true", help="replace one, and go on in spite of warnings"
    )
    add("rm", remove, *shared).add_argument("name")


def run(options: Namespace) -> None:
    options.action(options)


def new(options: Namespace) -> None:
    """Write NAME/SKILL.md, a skill that already loads."""
    if not re.fullmatch("[A-Za-z0-9_-]{1,64}", options.name):
        raise UserError(f"{options.name!r} cannot name a skill: use letters, digits, _ and -.")
    file = Path(options.name, DOCUMENT)
    file.parent.mkdir(exist_ok=True)
    with file.open("x", encoding="utf-8") as opened:
        opened.write(STARTER.format(name=options.name))
    write(f"Wrote {file}. Try it: tabclaw skill push {options.name}")


def list_(options: Namespace) -> None:
    """List the skills on the device, and why any does not load."""
    with discovery.connect(options.port) as link:
        skills = link.request("skills")["skills"]
    rows = [
        skill["name"]
        + " (built in)" * skill["built_in"]
        + f"\n    {skill['description']}"
        + f"\n    This device lacks {skill['device_lacks']}." * bool(skill["device_lacks"])
        for skill in skills
    ]
    report(options, {"skills": skills}, "\n".join(rows))


def show(options: Namespace) -> None:
    """Print a skill's instructions."""
    with discovery.connect(options.port) as link:
        text = link.request("skill_read", name=options.name)["text"]
    report(options, {"name": options.name, "text": text}, text)


def push(options: Namespace) -> None:
    """Put your own skill on the device, in place of any of its name."""
    with discovery.connect(options.port) as link:
        _tell(options, _upload(link, options.file, options.name, force=True))


def install(options: Namespace) -> None:
    """Install someone's skill from a file, an address or the registry."""
    source, name, force = options.source, options.name, options.force
    is_address = re.match("(?i)https?://", source)
    is_listed = re.fullmatch(r"(@[\w.-]+/)?[\w-]+", source) and not Path(source).exists()
    with discovery.connect(options.port) as link:
        if is_address or is_listed:
            origin = {"url" if is_address else "slug": source}
            _tell(options, _fetch(link, origin | {"name": name, "force": force}))
        else:
            _tell(options, _upload(link, Path(source), name, force))


def remove(options: Namespace) -> None:
    """Delete a skill from the device."""
    with discovery.connect(options.port) as link:
        name = link.request("skill_delete", name=options.name.rstrip("/"))["deleted"]
    report(options, {"deleted": name}, f"Deleted {name}")


def _upload(link: Link, path: Path, name: str, force: bool) -> Message:
    files = packing.walk(path, MAX_FILES) if path.is_dir() else {path.name: path}
    if sum(file.stat().st_size for file in files.values()) > MAX_BYTES:
        raise UserError(f"{path} is larger than {MAX_BYTES >> 20} MB.")
    if path.is_dir():
        top = Path(os.path.abspath(path)).name.lstrip(".")
        data = packing.archive({f"{top}/{at}": file.read_bytes() for at, file in files.items()})
    else:
        data = path.read_bytes()
    folder = "/flash/tmp" if len(data) <= MAX_FLASH_UPLOAD_BYTES else transfer.CARD + "agent"
    with installing.uploaded(link, data, folder + "/skill.upload") as uploaded:
        fields = {"path": uploaded, "name": name, "force": force}
        try:
            return link.request("skill_install", TIMEOUT_S, **fields)
        except DeviceError as error:
            raise _refusal(error.code, str(error)) from error


def _fetch(link: Link, arguments: Message) -> Message:
    reply = link.request("tool_call", TIMEOUT_S, id=1, name="install_skill", args=arguments)
    if reply["ok"]:
        return dict(reply["result"])
    code, _, detail = reply["err"].partition(": ")
    if code != "unmet_needs" or not (needs := _UNMET.search(detail)) or "despite" in arguments:
        raise _refusal(code, detail or code)
    if not arguments["force"]:
        raise UserError(
            f"It needs {needs[1]}, which this device lacks. --force installs it anyway."
        )
    return _fetch(link, arguments | {"despite": needs[1]})


def _refusal(code: str, detail: str) -> DeviceError:
    """The device words it for a model."""
    detail = detail.replace("Tell the user, and use force only if they", "Use force only if you")
    detail = detail.replace(" Tell the user.", "").replace("Use force", "Use --force")
    return DeviceError({"err": code, "detail": detail.replace("another name", "another --name")})


def _tell(options: Namespace, reply: Message) -> None:
    facts = {key: value for key, value in reply.items() if key not in ("type", "ok", "seq")}
    report(
        options,
        facts,
        f"Installed {facts['installed']}" + " on the SD card" * ("on_sd_card" in facts),
    )
    if unfit := facts.get("scripts_that_cannot_run"):
        say(f"Of its scripts, {facts['scripts']}. These cannot:\n{unfit}")
    if lacks := facts.get("device_lacks"):
        say(f"It may not work, as this device lacks {lacks}.")
