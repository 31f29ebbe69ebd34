"""Jobs on flash. Each has its own file, so that a run rewrites only itself."""

from agent.caller import GUEST, JOB
from firmware.features.schedule.declared import JOBS
from firmware.features.schedule.job import RUNNING, Job, caller_for
from system import files
from system.stored import Stored


def load() -> dict[int, Job]:
    stems = [path[len(JOBS.path) + 1 : -len(JOBS.ending)] for path in JOBS.paths()]
    return {job.id: job for stem in stems if stem.isdigit() and (job := _read(int(stem)))}


def new_id(above: int) -> int:
    """Never one that was used before, so a stale id cannot remove a newer job."""
    files.make_folders(JOBS.path)
    counter = Stored(_path("counter"), JOBS.version)
    id: int = max(counter.load().get("last_id", 0), above) + 1
    counter.save({"last_id": id})
    return id


def save(job: Job) -> None:
    record = dict(job.__dict__, grants=job.grants, is_guest=job.caller.role == GUEST)
    del record["caller"]
    if job.caller.person_id:
        record["person_id"] = job.caller.person_id
    files.save_record(_path(job.id), JOBS.version, record)


def erase(job: Job) -> None:
    files.remove(_path(job.id))


def _read(id: int) -> Job | None:
    path = _path(id)
    record = files.load_or_set_aside(path, JOBS.version)
    if record is None:
        return None
    if not all(isinstance(record.get(key), dict) for key in ("trigger", "task")):
        files.set_aside(path, f"{path} is not a job")
        return None
    job = Job(id, record["trigger"], record["task"])
    for key in list(job.__dict__):
        if key in record and key != "id":
            setattr(job, key, record[key])
    role = GUEST if record.get("is_guest") else JOB
    job.caller = caller_for(role, record.get("grants") or [], record.get("person_id", 0))
    if job.result == RUNNING:
        job.note("interrupted", "The device restarted during this run.")
    return job


def _path(stem: int | str) -> str:
    return f"{JOBS.path}/{stem}{JOBS.ending}"
