"""What a device holds, read over the cable and from its pins."""

from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import PurePosixPath

from tabclaw import transfer
from tabclaw.evaluation.scratch import Scratch
from tabclaw.sim.hardware import gpio


@dataclass(frozen=True)
class Job:
    words: str  # Its name and prompt, in lower case.
    when: str  # As Automations shows it, such as "Weekdays at 07:30".
    repeats: bool
    next_run: datetime | None


@dataclass(frozen=True)
class State:
    """Notes and memory are in lower case, and a note's name has no suffix."""

    notes: dict[str, str]
    memory: list[str]
    jobs: list[Job]
    settings: dict[str, object]
    pins: dict[int, bool]  # Those that are driven.
    apps: dict[str, bytes]
    card: list[object]

    def changed_since(self, before: "State") -> list[str]:
        names = [field.name for field in fields(self)]
        return [name for name in names if getattr(self, name) != getattr(before, name)]


def read(device: Scratch) -> State:
    link, driven = device.link, device.hardware.gpio.driven
    notes = [note["name"] for note in device.tool("notes", action="list")["notes"]]
    apps = [app["name"] for app in device.tool("app_list")["apps"]]
    return State(
        notes={PurePosixPath(name).stem.lower(): _note(device, name) for name in notes},
        memory=[entry.lower() for entry in link.request("memory_list")["entries"]],
        jobs=[
            _job(device, job["id"], job["lines"][0])
            for job in link.request("schedule_list")["schedules"]
        ],
        settings=link.request("settings")["values"],
        pins={pin: level for pin in gpio.FREE if (level := driven(pin)) is not None},
        apps={name: transfer.read(link, f"/flash/apps/{name}.py") for name in apps},
        card=device.tool("sd_agent_list")["entries"],
    )


def _note(device: Scratch, name: str) -> str:
    return str(device.tool("notes", action="read", name=name)["text"]).lower()


def _job(device: Scratch, id: int, when: str) -> Job:
    job = device.tool("schedule", action="get", id=id)
    next_run = datetime.fromisoformat(job["next_run"]) if job["next_run"] else None
    words = f"{job['name']} {job.get('prompt', '')}".lower()
    return Job(words, when, job["kind"] != "once", next_run)
