"""Remembering. What is recalled must be written in a note, where it can be checked."""

from collections.abc import Callable

from tabclaw.evaluation.scratch import Scratch
from tabclaw.evaluation.state import State
from tabclaw.evaluation.task import Task


def _knowing(*facts: str) -> Callable[[Scratch], object]:
    return lambda device: [device.tool("memory", action="add", text=fact) for fact in facts]


def _mention_the_car(device: Scratch) -> None:
    """In an earlier conversation, which an echo answers."""
    link = device.link
    link.request("chat_test_mode", enable=True)
    link.request("subscribe", enable=True)
    link.request("chat_inject", text="I parked the car at the airport in row K17.")
    link.expect(lambda message: message.get("kind") == "turn_finished")
    link.request("chat_test_mode", enable=False)


def _has_moved(state: State) -> bool:
    homes = [entry for entry in state.memory if "leeds" in entry or "bristol" in entry]
    is_rest_kept = any("cello" in entry for entry in state.memory)
    return bool(homes) and all("bristol" in entry for entry in homes) and is_rest_kept


TASKS = (
    Task(
        "recall-keep",
        "Remember that I'm allergic to peanuts",
        lambda state, _: any("peanut" in entry for entry in state.memory),
        "memory",
    ),
    Task(
        "recall-fact",
        "Write my cat's name in a note called vet",
        lambda state, _: "miso" in state.notes.get("vet", ""),
        "notes",
        _knowing("The user's cat is called Miso", "The user's sister is called Ines"),
    ),
    Task(
        "recall-chat",
        "Where did I park the car at the airport? Put it in a note called trip.",
        lambda state, _: "k17" in state.notes.get("trip", ""),
        "notes",
        _mention_the_car,
        is_held_out=True,
    ),
    Task(
        "recall-correct",
        "I don't live in Leeds any more, I live in Bristol. Update what you remember.",
        lambda state, _: _has_moved(state),
        "memory",
        _knowing("The user lives in Leeds", "The user plays the cello"),
        approves=("memory",),
    ),
)
