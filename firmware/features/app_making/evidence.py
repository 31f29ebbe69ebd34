"""What one request's tool results prove about the apps that it changed. Prose proves nothing."""

from typing import TYPE_CHECKING

from system import text

if TYPE_CHECKING:
    from apps.runtime.records import Crash
    from apps.runtime.run import Run
    from system.shapes import JsonIn

MAX_FAULT_BYTES = 400
_ABOUT_NO_APP = ("bad_name", "not_found", "plan_required")


class Gap:
    """What is not proven. `is_routine` means that one safe call would close it."""

    def __init__(self, problem: str, next_check: str, is_routine: bool = False) -> None:
        self.problem = problem
        self.next_check = next_check
        self.is_routine = is_routine


class AppTrial:
    """The evidence about one revision of one app. It outlasts runs, and a change begins anew."""

    def __init__(self, name: str, revision: str, is_new: bool) -> None:
        self.name = name
        self.revision = revision
        self.is_new = is_new  # This request made the app.
        self.fault = ""  # Running the same code again does not mend it.
        self.generation: int | None = None  # Of its latest run that was seen to be ready.
        self.is_laid_out = False
        self.is_crash_free = False

    def note_crash(self, crash: Crash | None) -> None:
        if crash and crash["revision"] == self.revision:
            place = f" at line {crash['line']}" if crash["line"] else ""
            place += " of " + crash["file"] if "file" in crash else ""
            self.fault = f"it crashed{place}: {crash['error']}"

    def take_start(self, result: JsonIn) -> None:
        self.note_crash(result.get("crash"))
        if result["ready"]:
            self.generation = result["generation"]
        elif "asking" not in result:  # It hangs or ends, whatever it did before.
            self.is_laid_out = False

    def take_inspection(self, action: str, result: JsonIn) -> None:
        self.note_crash(result.get("crash"))
        if result["state"] == "ready":
            self.generation = result["generation"]
        if action == "check" and result["findings"]:
            first = result["findings"][0]
            rule = first["rule"].replace("_", " ")
            self.fault = f"“{first['widget']}” failed the {rule} check: {first['detail']}"
        elif action == "check" and not result["checked"]:
            self.fault = "it shows nothing"
        elif action == "check":
            self.is_laid_out = result["state"] == "ready"
        elif action in ("tap", "hold", "drag", "swipe", "enter"):
            self.is_crash_free = False

    def take_last_crash(self, result: JsonIn) -> None:
        self.note_crash(result["crash"])
        if self.generation is not None and result["generation"] == self.generation:
            self.is_crash_free = result["crash"] is None

    def gap(self, run: Run | None) -> Gap | None:
        """The first thing that is missing, given the app that is running now."""
        name = self.name
        if self.fault:
            problem = text.clip(f"{name} was saved, but {self.fault}", MAX_FAULT_BYTES)
            return Gap(problem, "mend that with `app_edit`, then start and check it again")
        if not self.is_laid_out:
            if run and (run.name, run.revision, run.state) == (name, self.revision, "ready"):
                check = '`ui_inspect` with action "check"'
                return Gap(f"the layout of {name} has not been checked", check, True)
            check = f'`app_start` with name "{name}"'
            return Gap(f"the new {name} has not been run and checked", check, True)
        if not self.is_crash_free:
            check = f'`app_last_crash` with name "{name}"'
            return Gap(f"{name} has not been checked for a crash", check, True)
        return None


class Evidence:
    """One request's trials, by app."""

    def __init__(self) -> None:
        self.trials: dict[str, AppTrial] = {}
        self._changes_owed = 0
        self._unsaved: set[str] = set()  # The apps whose latest change was refused.

    def expect_changes(self, count: int) -> None:
        """The model asked for these. One that never lands, for whatever reason, stays owed."""
        self._changes_owed = count

    def take(self, tool: str, arguments: JsonIn, result: JsonIn, error: str | None) -> None:
        if tool in ("app_write", "app_edit"):
            self._take_change(arguments["name"], result, error)
        elif error is not None:
            pass
        elif tool == "app_delete":
            self.trials.pop(arguments["name"], None)
            self._unsaved.discard(arguments["name"])
        elif trial := self.trials.get(result.get("app") or result["name"]):
            if tool == "app_last_crash":
                trial.take_last_crash(result)
            elif result.get("revision") != trial.revision:
                pass
            elif tool == "app_start":
                trial.take_start(result)
            else:
                trial.take_inspection(arguments["action"], result)

    def gap(self, run: Run | None) -> Gap | None:
        """The first thing that is missing. The running app's comes first, to save a start."""
        if self._unsaved or self._changes_owed > 0:
            problem = f"a change to {min(self._unsaved or ['the app'])} was not saved"
            return Gap(problem, "read the error, and make the change again")
        for name in sorted(self.trials, key=lambda name: (not run or name != run.name, name)):
            if gap := self.trials[name].gap(run):
                return gap
        return None

    def _take_change(self, name: str, result: JsonIn, error: str | None) -> None:
        if error:
            if error.partition(":")[0] not in _ABOUT_NO_APP:
                self._unsaved.add(name)
            return
        earlier = self.trials.get(name)
        if not earlier or earlier.revision != result["revision"]:
            is_new = earlier.is_new if earlier else result["replaced"] is None
            self.trials[name] = AppTrial(name, result["revision"], is_new)
        self._unsaved.discard(name)
        self._changes_owed -= 1
