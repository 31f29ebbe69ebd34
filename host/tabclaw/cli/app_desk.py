"""The actions of `tabclaw app` that an author repeats: push, run and logs."""

import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tabclaw import discovery, installing, packing, pushing
from tabclaw.cli import flags
from tabclaw.cli.terminal import say, write
from tabclaw.errors import UserError
from tabclaw.link import DeviceError, Link, LinkError
from tabclaw.packing import App

LOOK_EVERY_S = 0.2
RETRY_EVERY_S = 1
_LIVE = ("starting", "ready")


def configure(add: flags.AddAction) -> None:
    command = add("push", push, flags.add_port)
    command.add_argument("file", type=Path, help="a .py file, or a folder with a main.py")
    command.add_argument(
        "--lan",
        nargs="?",
        const="",
        metavar="ADDRESS",
        help="signed and over Wi-Fi, to the paired device or to this address or MAC address",
    )
    command.add_argument(
        "-w", "--watch", action="store_true", help="push and open it at each change, until Ctrl-C"
    )
    _add_allow(command)
    command = add("run", start, flags.add_port, _add_allow, _add_follow)
    command.add_argument("app", help="a .py file or folder to push first, or an app on the device")
    add("logs", logs, flags.add_port, _add_follow)


def push(options: Namespace) -> None:
    """Put a file or a folder on the launcher, as the app with its name."""
    if options.allow and options.lan is not None:
        raise UserError("--allow needs the cable. Over Wi-Fi, the device's screen asks.")
    if options.watch:
        _watch(options)
    else:
        _deliver(packing.read_app(options.file), options)


def start(options: Namespace) -> None:
    """Open an app on the screen."""
    path = Path(options.app)
    is_file = path.suffix.lower() in (".py", *packing.ARCHIVE_ENDINGS)
    is_here = is_file or "/" in options.app or (path / packing.MAIN).exists()
    app = packing.read_app(path) if is_here else None
    with discovery.connect(options.port) as link:
        if app:
            _push(link, app, options.allow)
        _open(link, app.name if app else packing.name_for(options.app), options.allow)
        if options.follow:
            _show_log(link, follows=True)


def logs(options: Namespace) -> None:
    """Show what the latest app printed, and where it crashed."""
    with discovery.connect(options.port) as link:
        _show_log(link, options.follow)


def _watch(options: Namespace) -> None:
    """The port is free between pushes, for `app logs` or `capture` in another terminal."""
    path: Path = options.file
    path.stat()
    say(f"Watching {path}. Ctrl-C ends that.")
    handled = seen = None
    complaint = ""
    while True:
        earlier, seen = seen, _stamps(path)
        if seen == earlier and seen != handled:  # It has stood still, so the editor has finished.
            try:
                _deliver(packing.read_app(path), options)
            except LinkError as error:
                if complaint != str(error):
                    say(f"{error} Waiting for the device.")
                complaint = str(error)
                time.sleep(RETRY_EVERY_S)
                continue
            except (UserError, OSError) as error:
                say(str(error))
            handled, complaint = seen, ""
        time.sleep(LOOK_EVERY_S)


def _stamps(path: Path) -> object:
    """What differs after any change."""
    try:
        files = packing.app_paths(path).values() if path.is_dir() else [path]
        return [(file, (facts := file.stat()).st_mtime_ns, facts.st_size) for file in files]
    except (OSError, UserError) as error:
        return str(error)


def _deliver(app: App, options: Namespace) -> None:
    if options.lan is None:
        with discovery.connect(options.port) as link:
            _push(link, app, options.allow)
            if options.watch:
                _open(link, app.name, options.allow)
                _show_log(link, follows=False)
    elif pushing.push(app, options.lan)["state"] == "installed":
        say(f"Installed {app.name}")
    else:
        say(
            f"Pushed {app.name}. It waits for you to accept its permissions on the device's screen."
        )


def _push(link: Link, app: App, allow: bool) -> None:
    say(f"Pushed {app.name} ({installing.push(link, app, allow)['revision']})")


def _open(link: Link, name: str, allow: bool) -> None:
    reply = link.request("app_run", name=name, allow=allow)
    if reply.get("crash"):
        _show_log(link, follows=False)
    if not reply["ok"]:
        raise DeviceError(reply)
    say(f"Started {name}")


def _show_log(link: Link, follows: bool) -> None:
    log = link.request("app_logs")
    write(log["output"], end="")
    while follows and log["state"] in _LIVE:
        time.sleep(LOOK_EVERY_S)
        log = link.request("app_logs", generation=log["generation"], since_seq=log["log_seq"])
        write(log["output"], end="")
    if log["crash"]:
        crash = log["crash"]
        raise UserError(f"{log['name']} crashed.\n{crash['traceback']}\n{crash['error']}")


def _add_allow(parser: ArgumentParser) -> None:
    parser.add_argument("--allow", action="store_true", help="grant the permissions it declares")


def _add_follow(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-f", "--follow", action="store_true", help="show its output until it ends, or Ctrl-C"
    )
