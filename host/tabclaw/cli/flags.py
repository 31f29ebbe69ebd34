"""Flags that several commands share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from tabclaw.link import Link

Action = Callable[[Namespace], None]
AddAction = Callable[..., ArgumentParser]


def actions(parser: ArgumentParser) -> AddAction:
    """Gives the function that adds one, with any of the flags here. Its docstring is its help."""
    choices = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def add(name: str, action: Action, *shared: Callable[[ArgumentParser], None]) -> ArgumentParser:
        command = choices.add_parser(name, help=action.__doc__, description=action.__doc__)
        command.set_defaults(action=action)
        for add_flag in shared:
            add_flag(command)
        return command

    return add


def add_port(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port", help="serial port (default: $TABCLAW_PORT, or the only device that answers)"
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON line")


def add_conversation(parser: ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--new", action="store_true", help="start a new conversation")
    choice.add_argument("--session", type=int, metavar="ID", help="continue this conversation")


def conversation(link: Link, options: Namespace) -> int | None:
    """The one that the flags name, or None for whichever is open on the device."""
    chosen: int | None = options.session
    return int(link.request("chat_session", op="new")["id"]) if options.new else chosen
