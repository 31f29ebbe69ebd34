"""The `tabclaw` command.

Each command is a module here, listed in COMMANDS. Its docstring is its help, `configure(parser)`
adds its flags, and `run(options)` does its work or raises UserError.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from tabclaw.cli import (
    app,
    ask,
    backup,
    capture,
    certificate,
    chat,
    chat_test,
    cycle,
    doctor,
    eval_,
    factory_reset,
    flash,
    fonts,
    get,
    info,
    list_,
    notes,
    plan_approve,
    plan_show,
    put,
    release,
    restore,
    setup,
    sim,
    skill,
    status,
    swipe,
    tap,
    unlock,
)
from tabclaw.cli.terminal import say
from tabclaw.errors import UserError
from tabclaw.link import LinkError

COMMANDS = (
    sim,
    flash,
    doctor,
    setup,
    ask,
    chat,
    app,
    skill,
    certificate,
    info,
    status,
    capture,
    tap,
    swipe,
    list_,
    get,
    put,
    notes,
    fonts,
    backup,
    restore,
    unlock,
    factory_reset,
    chat_test,
    eval_,
    plan_show,
    plan_approve,
    cycle,
    release,
)

FAILED = 1
NO_DEVICE = 3  # 2 is argparse's, for wrong usage.
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(arguments: Sequence[str] | None = None) -> int:
    options = make_parser().parse_args(arguments)
    try:
        options.run(options)
    except UserError as error:
        say(f"tabclaw: {error}")
        return NO_DEVICE if isinstance(error, LinkError) else FAILED
    except (KeyboardInterrupt, EOFError):
        say("")
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # For the flush at exit.
        return PIPE_CLOSED
    except OSError as error:
        say(
            f"tabclaw: {error.filename}: {error.strerror}."
            if error.filename
            else f"tabclaw: {error}"
        )
        return FAILED
    return 0


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tabclaw",
        description="Run, set up and talk to a tabclaw agent, on a Tab5 or in the simulator.",
        epilog="Exit status: 0 done, 1 failed, 2 wrong usage, 3 no device, 130 interrupted.",
    )
    parser.add_argument("--version", action="version", version=f"tabclaw {version('tabclaw')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in COMMANDS:
        description = module.__doc__ or ""
        command = commands.add_parser(
            module.__name__.rpartition(".")[2].rstrip("_").replace("_", "-"),
            help=description.partition("\n")[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser
