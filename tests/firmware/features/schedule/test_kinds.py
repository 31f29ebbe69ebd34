"""Kinds of job that another feature adds, and what becomes of their jobs without it."""


async def runs_with_and_without_the_kind():
    import asyncio

    from firmware.features.schedule import wording
    from firmware.features.schedule.jobs import Jobs
    from firmware.features.schedule.kind import JobKind
    from firmware.features.schedule.scheduler import Scheduler
    from system.errors import Failure
    from system.events import Events
    from system.zones import Zone

    class Clock:
        is_set, zone, time = True, Zone("UTC"), 1_000_000

        def now(self):
            return self.time

        uptime_s = now

    async def water(job, cause):
        watered.append(job.task["plant"])
        return "ok", ""

    async def boot(*kinds):
        events = Events()
        scheduler = Scheduler(list(kinds), Jobs(clock, events), events)
        running = asyncio.create_task(scheduler.run())
        scheduler.fire("boot", "")
        for _ in range(10):
            await asyncio.sleep_ms(0)
        running.cancel()
        return scheduler

    clock, watered, refusal = Clock(), [], None
    kind = JobKind("water", "plant", "Water the", water)
    jobs = (await boot(kind)).jobs
    jobs.add({"in_sec": 5}, {"do": "water", "plant": "fern"})
    jobs.add({"trigger_event": "boot"}, {"do": "water", "plant": "palm"})
    clock.time += 10

    without = await boot()
    kept = [(wording.what(job.task, []), job.enabled, job.result) for job in without.jobs.all()]
    try:
        without.run_now(without.jobs.all()[0])
    except Failure as error:
        refusal = error.code
    meanwhile = list(watered)
    await boot(kind)
    return kept, refusal, meanwhile, sorted(watered)


def test_a_job_is_kept_while_its_kind_is_absent_and_runs_when_it_is_back(micropython):
    kept, refusal, meanwhile, afterwards = micropython(runs_with_and_without_the_kind)
    assert kept == [["water fern", True, ""], ["water palm", True, ""]]
    assert refusal == "unavailable" and meanwhile == []
    assert afterwards == ["fern", "palm"]
