"""Ask the agent one thing, and print its reply as it comes.

The question joins the conversation that is open on the device. At a terminal you answer
approvals here; otherwise they wait for a tap on the screen. Ctrl-C stops the task.
"""

import sys
from argparse import ArgumentParser, Namespace

from tabclaw import discovery
from tabclaw.cli import flags
from tabclaw.cli.terminal import write_json
from tabclaw.cli.turn import run_turn
from tabclaw.errors import UserError
from tabclaw.link import MAX_SENT_LINE_BYTES


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", help="the question, or - to read standard input")
    flags.add_conversation(parser)
    flags.add_port(parser)
    flags.add_json(parser)


def run(options: Namespace) -> None:
    text = _read_standard_input() if options.text == ["-"] else " ".join(options.text)
    with discovery.connect(options.port) as link:
        session_id = flags.conversation(link, options)
        finished = run_turn(link, text, session_id, streams=not options.json)
    if options.json:
        facts = {key: finished[key] for key in ("outcome", "session_id", "request_id")}
        write_json({**facts, "reply": finished["text"], "receipts": finished.get("receipts", [])})
    if finished["outcome"] != "done":
        raise UserError(finished["text"] or "The task was stopped.")


def _read_standard_input() -> str:
    data = sys.stdin.buffer.read(MAX_SENT_LINE_BYTES)
    if len(data) == MAX_SENT_LINE_BYTES:
        raise UserError(f"The question must be shorter than {MAX_SENT_LINE_BYTES:,} bytes.")
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise UserError("Standard input is not UTF-8 text.") from None
