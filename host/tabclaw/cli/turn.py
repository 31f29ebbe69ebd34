"""Follows one turn of the agent from the terminal, for `ask` and `chat`."""

import sys
from collections.abc import Callable

from tabclaw.cli.terminal import prompt, say, write
from tabclaw.errors import UserError
from tabclaw.link import DeviceError, Link, Message

MARK = "🧾"  # Begins the device's own lines, so it is dropped from a model's.
QUIET_S = 3.0  # After this long without news, check that the turn still runs.

_SCOPES = {
    "y": "once",
    "yes": "once",
    "c": "chat",
    "chat": "chat",
    "a": "always",
    "always": "always",
}


class Printer:
    """Streams the reply to standard output, and keeps other lines from splitting it."""

    def __init__(self, streams: bool) -> None:
        self._streams = streams
        self._step_text = ""

    def text(self, piece: str) -> None:
        self._step_text += piece
        if self._streams:
            write(piece.replace(MARK, ""), end="")

    def finish(self, whole: str = "") -> None:
        """Ends a message. `whole` may hold more than was streamed, or other text."""
        if whole.strip() != self._step_text.strip() and whole:
            if not whole.startswith(self._step_text):
                self.finish()
            self.text(whole[len(self._step_text) :])
        if self._streams and self._step_text and not self._step_text.endswith("\n"):
            write("")
        self._step_text = ""

    def note(self, line: str) -> None:
        self.finish()
        say(line)


def run_turn(link: Link, text: str, session_id: int | None, streams: bool = True) -> Message:
    """Returns the `turn_finished` event. Ctrl-C stops the turn on the device too."""
    link.request("subscribe", enable=True)
    where = {} if session_id is None else {"session_id": session_id}
    printer = Printer(streams)
    request_id = link.request("chat_inject", text=text, **where)["request_id"]
    try:
        finished = _follow(link, request_id, printer)
    except (KeyboardInterrupt, EOFError):
        link.request("chat_cancel")
        link.request("subscribe", enable=False)
        raise
    finally:
        printer.finish()
    link.request("subscribe", enable=False)
    if streams:
        say_receipts(finished)
    return finished


def say_receipts(ended: Message) -> None:
    """On standard error, so that a script still gets the reply alone. Older firmware has none."""
    for line in [each["text"] for each in ended.get("receipts", ())] + [ended.get("caveat")]:
        if line:
            say(f"{MARK} {line.replace(MARK, '')}")


def _follow(link: Link, request_id: int, printer: Printer) -> Message:
    def is_ours(message: Message) -> bool:
        return message.get("type") == "event" and message.get("request_id") == request_id

    while True:
        event = _next_event(link, is_ours)
        match event["kind"]:
            case "text":
                printer.text(event["text"])
            case "text_reset":
                printer.note("(That reply broke off. Trying again.)")
            case "message":
                printer.finish(event["text"])
            case "approval_requested":
                _approve(link, event["approval"], printer)
            case "turn_finished":
                printer.finish(event["text"] if event["outcome"] == "done" else "")
                if byline := event.get("byline"):  # Older firmware has none.
                    printer.note(byline)
                return event


def _next_event(link: Link, is_ours: Callable[[Message], bool]) -> Message:
    while True:
        message = link.receive(QUIET_S)
        if message and is_ours(message):
            return message
        if message and message.get("type") != "heartbeat":
            continue
        if link.request("chat_state")["state"] == "idle" and not any(map(is_ours, link.unclaimed)):
            raise UserError("The device restarted before it had answered.")


def _approve(link: Link, approval: Message, printer: Printer) -> None:
    summary = " ".join(approval["summary"].split())  # It cannot draw a question of its own.
    printer.note(f"{approval['tool']} needs approval: {summary}")
    if not sys.stdin.isatty():
        say("Answer on the device's screen.")
        return
    scope = _SCOPES.get(prompt("Allow? [y]es, for this [c]hat, [a]lways, or [N]o").lower())
    try:
        link.request("approval", id=approval["id"], allow=bool(scope), scope=scope or "once")
    except DeviceError:
        say("Too late: it was answered on the screen, or timed out.")
