"""Jobs on flash. Each has its own file, so that a run rewrites only itself."""

import os

from firmware.features.schedule.job import RUNNING, Job
from system import files, log
from system.stored import SYSTEM

FORMAT = 1
FOLDER = SYSTEM + "/jobs"
_COUNTER = FOLDER + "/counter.json"


def load() -> dict[int, Job]:
    jobs = {}
    for name in files.names(FOLDER) if files.exists(FOLDER) else ():
        stem, _, suffix = name.partition(".")
        if stem.isdigit() and suffix == "json" and (job := _read(int(stem))):
            jobs[job.id] = job
    return jobs


def new_id(above: int) -> int:
    """Never one that was used before, so a stale id cannot remove a newer job."""
    files.make_folders(FOLDER)
    last: int = (files.load_or_set_aside(_COUNTER, FORMAT) or {}).get("last_id", 0)
    id = max(last, above) + 1
    files.save_record(_COUNTER, FORMAT, {"last_id": id})
    return id


def save(job: Job) -> None:
    files.save_record(_path(job.id), FORMAT, dict(job.__dict__))


def erase(job: Job) -> None:
    files.remove(_path(job.id))


def _read(id: int) -> Job | None:
    path = _path(id)
    record = files.load_or_set_aside(path, FORMAT)
    if record is None:
        return None
    if not all(isinstance(record.get(key), dict) for key in ("trigger", "task")):
        log.warning(f"{path} is not a job; it is kept as {path}.unreadable")
        os.rename(path, path + ".unreadable")
        return None
    job = Job(id, record["trigger"], record["task"])
    for key in list(job.__dict__):
        if key in record and key != "id":
            setattr(job, key, record[key])
    if job.result == RUNNING:
        job.note("interrupted", "The device restarted during this run.")
    return job


def _path(id: int) -> str:
    return f"{FOLDER}/{id}.json"
