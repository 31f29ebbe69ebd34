"""Write an app on this computer, run it on the device, and share it.

tabclaw app new hello              writes hello.py, to start from
tabclaw app run hello.py           pushes it, and opens it on the screen
tabclaw app push hello.py --watch  does so whenever you save
tabclaw app logs --follow          shows what it prints, and where it crashed
tabclaw app pack hello.py          writes hello.tabapp, for others to install

An app is a .py file, or a folder with a main.py.
"""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tabclaw import discovery, packing, transfer
from tabclaw.cli import app_desk, app_sharing, flags
from tabclaw.cli.terminal import report, write
from tabclaw.errors import UserError
from tabclaw.packing import MAIN
from tabclaw.paths import EXAMPLES

STARTER = "counter"


def configure(parser: ArgumentParser) -> None:
    add = flags.actions(parser)
    command = add("new", new)
    command.add_argument("name")
    examples = [path.stem for path in packing.examples()]
    command.add_argument("--from", dest="example", choices=examples, help="start from this example")
    app_desk.configure(add)
    add("list", list_, flags.add_port, flags.add_json)
    add("rm", remove, flags.add_port, flags.add_json).add_argument("name")
    command = add("pull", pull, flags.add_port)
    command.add_argument("name")
    command.add_argument("file", type=Path, nargs="?", help="default: NAME.py, or the folder NAME")
    command.add_argument("--force", action="store_true", help="replace a file that differs")
    app_sharing.configure(add)


def run(options: Namespace) -> None:
    options.action(options)


def new(options: Namespace) -> None:
    """Write NAME.py, a small app that already runs."""
    name, example = packing.name_for(options.name), options.example or STARTER
    folder = EXAMPLES / example
    files = dict(packing.read_app(folder if folder.is_dir() else folder.with_suffix(".py")).files)
    if not options.example:
        title = re.sub("[_-]", " ", name).capitalize()
        files[MAIN] = files[MAIN].replace(b"Counter", title.encode(), 1)
    place = _save(name, files, None, may_replace=False, remedy="Choose another name.")
    write(f"Wrote {place}. Try it: tabclaw app run {place}")


def list_(options: Namespace) -> None:
    """List the apps on the device."""
    with discovery.connect(options.port) as link:
        apps = link.request("app_list")["apps"]
    width = max((len(app["name"]) for app in apps), default=0)
    rows = [
        f"{app['name']:{width}}  {app['version'] or '-':8}  {app['title']}"
        + (" (running)" if app["running"] else " (crashed)" if app["crash"] else "")
        for app in apps
    ]
    report(options, {"apps": apps}, "\n".join(rows) or "The device has no apps.")


def remove(options: Namespace) -> None:
    """Delete an app from the device, with its saved data and its permissions."""
    name = packing.name_for(options.name.rstrip("/"))
    with discovery.connect(options.port) as link:
        link.request("app_delete", name=name)
    report(options, {"deleted": name}, f"Deleted {name}")


def pull(options: Namespace) -> None:
    """Copy an app's source from the device."""
    name = packing.name_for(options.name.rstrip("/"))
    with discovery.connect(options.port) as link:
        main = link.request("app_list", name=name)["apps"][0]["path"]
        is_folder = main.endswith(f"/{name}/{MAIN}")
        paths = transfer.tree(link, main.rpartition("/")[0]) if is_folder else {}
        places = {inner: entry["path"] for inner, entry in paths.items()} or {MAIN: main}
        files = {inner: transfer.read(link, path) for inner, path in places.items()}
    remedy = "Name another file, or add --force."
    write(f"Saved {_save(name, files, options.file, options.force, remedy)}")


def _save(
    name: str, files: dict[str, bytes], given: Path | None, may_replace: bool, remedy: str
) -> Path:
    """Writes all of them, or none."""
    is_folder = len(files) > 1
    place = given or Path(name if is_folder else name + ".py")
    targets = {place / inner if is_folder else place: data for inner, data in files.items()}
    for file, data in targets.items():
        if not may_replace and file.exists() and file.read_bytes() != data:
            raise UserError(f"{file} is already there, and differs. {remedy}")
    for file, data in targets.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    return place
