"""The two kinds of job that run a program: what each is made of, and what it must be allowed."""

from typing import TYPE_CHECKING, cast

from apps.runtime import library, records
from apps.runtime.permissions import wording
from firmware.features.schedule.job import MAX_NAME_BYTES, subject
from firmware.features.schedule.kind import JobKind
from system import text
from system.errors import Failure
from tools_registry import schema
from tools_registry.grants import TOOL
from tools_registry.tool import filled

if TYPE_CHECKING:
    from apps.runtime.supervisor import Supervisor
    from firmware.features.app_jobs.runner import Runner
    from firmware.features.schedule.intake import Intake
    from firmware.features.schedule.job import JobTask
    from firmware.features.scripts.scripts import Scripts
    from system.shapes import JsonIn
    from tools_registry.tool import Tool

APP = "app"  # The kind's name and its field, and the owner of app_schedule's jobs.
SCRIPT = "script"
MAX_APPS = 16
MAX_SCRIPT_BYTES = 6 * 1024  # It stays in the heap, and fits in one tool result.


class ProgramKind(JobKind):
    """What the two have in common."""

    runs_program = True

    def __init__(self, name: str, runner: Runner, apps: Supervisor, intake: Intake) -> None:
        super().__init__(name, name, "Run the " + name, runner.perform)
        self.line = "program"
        self._apps = apps
        self._intake = intake

    async def vet(self, task: JobTask) -> None:
        if fault := await self._apps.check_syntax(self._source(task)):
            raise Failure("syntax_error", f"{fault[0]} at line {fault[1]}.", "Nothing was set.")

    def _source(self, task: JobTask) -> bytes:
        raise NotImplementedError

    def _worded(
        self, task: JobTask, wanted: list[str], held: list[str], how: str
    ) -> dict[str, str]:
        """`held` need no asking. `how` tells the model where to name one that is missing."""
        from apps.runtime import needs

        services = self._apps.services
        needs.check_permissions(wanted + held, services, self._intake.registry)
        source = library.plain(self._source(task)).decode()
        if missing := needs.missing(source, wanted + held, services):
            raise Failure("missing_permission", f"it also needs {', '.join(missing)}.", how)
        return {each: wish for each in wanted if (wish := wording(each, services))}


class AppKind(ProgramKind):
    """A stored app. What the job was allowed lapses when the app's source changes."""

    def __init__(self, runner: Runner, apps: Supervisor, intake: Intake) -> None:
        super().__init__(APP, runner, apps, intake)

    def tools(self) -> list[Tool]:
        from firmware.features.app_jobs import tools

        return [tools.tool(self._intake, self)]

    def task(self, arguments: JsonIn) -> JobTask:
        return self.renewed(super().task(arguments))

    def renewed(self, task: JobTask) -> JobTask:
        if not self._apps.library.exists(subject(task)):
            raise Failure("not_found", "there is no such app. app_list gives their names.")
        return task | {"digest": records.digest(self._apps.library.identity(subject(task)))}

    def permissions(self, task: JobTask, named: list[str]) -> dict[str, str]:
        name = subject(task)
        declared = self._apps.library.info(name).permissions
        granted = self._apps.permissions(name).granted
        # A tool's is asked for again, as here it covers calls that the screen asks about each time.
        wanted = [each for each in declared if each not in granted or each.startswith(TOOL)]
        how = "List each in the app's header, as in “# permissions: http:HOST, tool:NAME”."
        return self._worded(task, named + wanted, granted, how)

    def _source(self, task: JobTask) -> bytes:
        return self._apps.library.read(subject(task))


class ScriptKind(ProgramKind):
    """A script, of which the job keeps its own copy: nothing can change what was approved."""

    def __init__(self, runner: Runner, apps: Supervisor, intake: Intake, scripts: Scripts) -> None:
        super().__init__(SCRIPT, runner, apps, intake)
        self._scripts = scripts

    def parameters(self) -> JsonIn:
        needs = "script: http:HOST, tool:NAME"
        return {
            "source": schema.string("script: MicroPython, as for script_run. claw.state lasts"),
            "path": schema.string(),
            "permissions": {"type": "array", "items": schema.string(), "description": needs},
        }

    def task(self, arguments: JsonIn) -> JobTask:
        if len(filled(arguments, "source", "path")) != 1:
            raise Failure("bad_arguments", "do script needs either source or path. Call it again.")
        path = arguments.get("path")
        data = library.plain((self._scripts.load(path) if path else arguments["source"]).encode())
        if len(data) > MAX_SCRIPT_BYTES:
            limit = f"a job's script holds at most {MAX_SCRIPT_BYTES} bytes."
            raise Failure("too_large", limit, "Write it as an app, and schedule that.")
        label = text.one_line(arguments.get("name") or path or "Unnamed script", MAX_NAME_BYTES)
        return cast("JobTask", {"do": SCRIPT, SCRIPT: label, "source": data.decode()})

    def permissions(self, task: JobTask, named: list[str]) -> dict[str, str]:
        return self._worded(
            task, named, [], "Give an example call in allow, or add to permissions."
        )

    def _source(self, task: JobTask) -> bytes:
        return task["source"].encode()
