"""What `tabclaw app` needs beyond running an app: pushing its source, and reading its output."""

from typing import TYPE_CHECKING

from system.errors import Failure

if TYPE_CHECKING:
    from apps.runtime.supervisor import Supervisor
    from channels.serial.line import SerialLine
    from firmware.features.app_making.sources import Sources
    from firmware.features.scripts.scripts import Scripts
    from system.shapes import JsonOut
    from tools_registry.request import Request


def attach(line: SerialLine, apps: Supervisor, sources: Sources, scripts: Scripts) -> None:
    async def push(request: Request) -> JsonOut:
        """A source too long for one line is first written to a file, which `path` names."""
        name = request.text("name")
        try:
            is_file = request.has("path")
            source = scripts.load(request.text("path")) if is_file else request.text("source")
            revision = await sources.install(name, source)
        except Failure as error:
            raise Failure(error.code, error.message)
        return {"type": "app_push_result", "ok": True, "name": name, "revision": revision}

    async def logs(request: Request) -> JsonOut:
        run = apps.last
        if run is None:
            raise Failure("not_running", "No app has run since the device started.")
        is_same_run = request.integer("generation", run.generation) == run.generation
        since = request.between("since_seq", 0, 1 << 30, 0) if is_same_run else 0
        output, seq = run.log.since(since)
        identity = {"name": run.name, "generation": run.generation, "state": run.state}
        return identity | {"type": "app_logs", "output": output, "log_seq": seq, "crash": run.crash}

    line.handle("app_push", push, slow=True)
    line.handle("app_logs", logs)
