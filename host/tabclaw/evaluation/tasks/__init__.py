"""The tasks. Every third one was held out before any model had met them, and stays so."""

from tabclaw.errors import UserError
from tabclaw.evaluation.task import Task
from tabclaw.evaluation.tasks import apps, hardware, notes, recall, refusals, reminders

SETS = {"tuning": False, "held-out": True}
TASKS = (
    *notes.TASKS,
    *reminders.TASKS,
    *recall.TASKS,
    *hardware.TASKS,
    *apps.TASKS,
    *refusals.TASKS,
)


def chosen(words: list[str]) -> list[Task]:
    """Those in a set or with a name that starts so. With no words, all."""

    def matches(task: Task, word: str) -> bool:
        return task.is_held_out == SETS[word] if word in SETS else task.name.startswith(word)

    for word in words:
        if not any(matches(task, word) for task in TASKS):
            names = ", ".join(task.name for task in TASKS)
            raise UserError(f"No task starts with {word}. The tasks are {names}.")
    return [task for task in TASKS if any(matches(task, word) for word in words or [""])]
