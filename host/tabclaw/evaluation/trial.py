"""Plays the owner through one task, and judges it."""

import time
from dataclasses import dataclass

from tabclaw.errors import UserError
from tabclaw.evaluation import state
from tabclaw.evaluation.scratch import Scratch
from tabclaw.evaluation.task import Task
from tabclaw.link import Link, Message

_MAX_PLANS = 2  # A model may plan again in place of building.
_QUIET_S = 1.0


@dataclass(frozen=True)
class Result:
    task: str
    held_out: bool
    passed: bool
    fault: str
    steps: int  # Model calls.
    sent_bytes: int
    seconds: float


def attempt(task: Task, device: Scratch, timeout_s: float) -> Result:
    """On a device that has been arranged for it. Raises UserError if the model never answers."""
    link = device.link
    link.request("settings", set={"max_steps": task.max_steps})
    link.request("chat_session", op="new")
    link.request("subscribe", enable=True)
    before, used = state.read(device), link.request("llm_usage")
    began = time.monotonic()
    end = _converse(task, link, began + timeout_s)
    seconds, usage = time.monotonic() - began, link.request("llm_usage")
    steps = usage["tokens"]["requests"] - used["tokens"]["requests"]
    if end["done_kind"] == "error" and not steps:
        raise UserError(f"The model did not answer. {end['last_reply']}")
    if end["done_kind"] == "cancelled":
        fault = "out of time"
    elif end["done_kind"] == "error":
        fault = "ended in an error"
    else:
        fault = task.fault(before, state.read(device), device)
    sent_bytes = usage["sent_bytes"] - used["sent_bytes"]
    return Result(
        task.name, task.is_held_out, not fault, fault, steps, sent_bytes, round(seconds, 1)
    )


def _converse(task: Task, link: Link, deadline: float) -> Message:
    """The owner takes the first option of each question in a plan, and says nothing more."""
    end = _follow(task, link, link.request("chat_inject", text=task.request), deadline)
    for _ in range(_MAX_PLANS):
        plan = link.request("app_plan_get")
        if end["done_kind"] != "waiting_user" or not plan["pending"]:
            break
        building = link.request(
            "app_plan_approve",
            confirm=True,
            session_id=plan["session_id"],
            revision=plan["revision"],
            answers=[question["options"][0] for question in plan["questions"]],
        )
        end = _follow(task, link, building, deadline)
    return end


def _follow(task: Task, link: Link, turn: Message, deadline: float) -> Message:
    """The `chat_state` at the turn's end."""
    answered = None  # A card is listed until its call has woken.
    while (now := link.request("chat_state"))["last_done_request_id"] < turn["request_id"]:
        if now["state"] == "idle":
            raise UserError(f"The simulator restarted during {task.name}.")
        if time.monotonic() > deadline:
            link.request("chat_cancel")
        elif (card := now.get("approval")) and card["id"] != answered:
            answered = card["id"]
            link.request("approval", id=card["id"], allow=card["tool"] in task.approves)
        while (news := link.receive(_QUIET_S)) and time.monotonic() < deadline:
            if news.get("kind") not in ("text", "progress"):
                break
    return now
