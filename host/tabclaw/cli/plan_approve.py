"""Approve the waiting plan, so that the agent builds the app.

Give one --answer for each question that plan-show lists, in order: an option, or your own words.

    tabclaw plan-approve --confirm --answer 4x4 --answer Swipes --answer Classic --answer Yes
"""

import time
from argparse import ArgumentParser, Namespace

from tabclaw import discovery
from tabclaw.cli import flags
from tabclaw.cli.terminal import report, say
from tabclaw.cli.turn import say_receipts
from tabclaw.errors import UserError
from tabclaw.link import Link, Message

POLL_S = 0.25


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--confirm", action="store_true", required=True, help="say that you mean it"
    )
    parser.add_argument("--answer", action="append", default=[], help="one for each question")
    parser.add_argument("--revision", type=int, help="refuse any but this one, from plan-show")
    parser.add_argument("--wait-idle", action="store_true", help="wait, and print the reply")
    flags.add_port(parser)
    flags.add_json(parser)


def run(options: Namespace) -> None:
    with discovery.connect(options.port) as link:
        plan = link.request("app_plan_get")
        if not plan["pending"]:
            raise UserError("No plan is waiting in the conversation that is open.")
        request_id = link.request(
            "app_plan_approve",
            confirm=True,
            session_id=plan["session_id"],
            revision=plan["revision"] if options.revision is None else options.revision,
            answers=options.answer,
        )["request_id"]
        facts = {"app": plan["app"], "session_id": plan["session_id"], "request_id": request_id}
        if not options.wait_idle:
            report(options, facts, f"Approved. The agent is building {plan['app']}.")
            return
        end = _wait(link, request_id)
    facts |= {"outcome": end["done_kind"], "reply": end["last_reply"]}
    report(options, facts | {"receipts": end.get("receipts", [])}, end["last_reply"])
    if not options.json:
        say_receipts(end)
    if end["done_kind"] != "done":
        raise UserError(f"The agent did not finish {plan['app']}.")


def _wait(link: Link, request_id: int) -> Message:
    shown = ""
    while (state := link.request("chat_state"))["last_done_request_id"] < request_id:
        if state["state"] == "idle":
            raise UserError("The device restarted before it had finished.")
        phase = "Waiting for approval on the screen" if "approval" in state else state["phase"]
        if phase != shown:
            say(shown := phase)
        time.sleep(POLL_S)
    return state
