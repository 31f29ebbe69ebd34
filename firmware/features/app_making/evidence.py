"""What one request's tool results prove about the app that it changed. Prose proves nothing."""

from typing import TYPE_CHECKING

from system import text

if TYPE_CHECKING:
    from apps.runtime.records import Crash
    from apps.runtime.run import Run
    from system.shapes import JsonIn

MAX_APPS = 8
MAX_MEASUREMENTS = 16
MAX_FAULT_BYTES = 400
_CENTRE_WORDS = ("center", "centre", "centered", "centred")
_CENTRE_KEY = ("target", "reference", "axis", "tolerance", "measure")
_ABOUT_NO_APP = ("bad_name", "not_found", "plan_required")


class Gap:
    """What is not proven. `is_routine` means that one safe call would close it."""

    def __init__(self, problem: str, next_check: str, is_routine: bool = False) -> None:
        self.problem = problem
        self.next_check = next_check
        self.is_routine = is_routine


class AppTrial:
    """The evidence about one revision of one app. Each change begins a new one."""

    def __init__(self, revision: str | None, original: str | None) -> None:
        self.revision = revision
        self.original = original  # What the request began with: None for a new app.
        self.fault = ""  # Outlasts restarts: running the same code again does not mend it.
        self.begin_run(None)

    def begin_run(self, generation: int | None) -> None:
        self.generation = generation
        self.is_laid_out = False
        self.is_crash_free = False
        self.centred: list[tuple[object, ...]] = []

    def is_of(self, result: JsonIn) -> bool:
        return self.generation is not None and result["generation"] == self.generation

    def note_crash(self, crash: Crash | None) -> None:
        if crash and crash["revision"] == self.revision:
            place = f" at line {crash['line']}" if crash["line"] else ""
            self.fault = f"it crashed{place}: {crash['error']}"


class Evidence:
    """One request's trials, by app."""

    def __init__(self, request: str) -> None:
        self.trials: dict[str, AppTrial] = {}
        self.needs_centring = asks_for_centring(request)
        self._changes_owed = 0
        self._is_unsound = False
        self._off_centre: list[tuple[object, ...]] = []

    def expect_changes(self, count: int) -> None:
        """The model asked for these. One that never lands, for whatever reason, stays owed."""
        self._changes_owed = count

    def take(self, tool: str, arguments: JsonIn, result: JsonIn, error: str | None) -> None:
        try:
            if tool in ("app_write", "app_edit"):
                self._take_change(arguments["name"], result, error)
            elif error is not None:
                pass
            elif tool == "app_delete":
                self.trials.pop(arguments["name"], None)
            elif tool == "ui_inspect":
                self._take_inspection(arguments["action"], result)
            elif trial := self.trials.get(result["name"]):
                _take_run(trial, tool, result)
        except (KeyError, TypeError):
            self._is_unsound = True

    def gap(self, run: Run | None) -> Gap | None:
        """The first thing that is missing, given the app that is running now."""
        if self._is_unsound or len(self.trials) > 1:
            names = ", ".join(sorted(self.trials)) or "the app"
            problem = f"the work on {names} could not be checked in one request"
            return Gap(problem, "change and check one app in each request")
        for name, trial in self.trials.items():
            if trial.revision and self._changes_owed <= 0:
                return self._gap_in(name, trial, run)
        if self.trials or self._changes_owed > 0:
            problem = "a change to " + next(iter(self.trials), "the app") + " was not saved"
            return Gap(problem, "read the error, and make the change again")
        return None

    def _gap_in(self, name: str, trial: AppTrial, run: Run | None) -> Gap | None:
        if trial.fault:
            problem = text.clip(f"{name} was saved, but {trial.fault}", MAX_FAULT_BYTES)
            return Gap(problem, "mend that with `app_edit`, then start and check it again")
        off_centre = [key[2:] for key in self._off_centre if key[:2] == (name, trial.original)]
        needs_pair = self.needs_centring and trial.original is not None
        if needs_pair and not off_centre:
            return Gap(
                f"nothing in {name} was measured as off centre before the change",
                "restore it, see a named `assert_center` fail, edit, and see the same one pass",
            )
        identity = (name, trial.generation, trial.revision, "ready")
        if not run or (run.name, run.generation, run.revision, run.state) != identity:
            return Gap(f"the new {name} is not running", f'`app_start` with name "{name}"', True)
        if not trial.is_laid_out:
            check = '`ui_inspect` with action "check"'
            return Gap(f"the layout of {name} has not been checked", check, True)
        matching = [key for key in trial.centred if key in off_centre or not needs_pair]
        if self.needs_centring and not matching:
            wanted = "that failed before" if needs_pair else "on a named widget"
            check = f"`ui_inspect` with the `assert_center` {wanted}"
            return Gap(f"the centring in {name} has not been shown", check)
        if not trial.is_crash_free:
            check = f'`app_last_crash` with name "{name}"'
            return Gap(f"{name} has not been checked for a crash", check, True)
        return None

    def _take_change(self, name: str, result: JsonIn, error: str | None) -> None:
        if error and error.partition(":")[0] in _ABOUT_NO_APP:
            return
        earlier = self.trials.get(name)
        if not earlier and len(self.trials) == MAX_APPS:
            self._is_unsound = True
        elif error:
            self.trials[name] = earlier or AppTrial(None, None)
        else:
            original = earlier.original if earlier and earlier.revision else result["replaced"]
            trial = self.trials[name] = AppTrial(result["revision"], original)
            if earlier and earlier.revision == trial.revision:
                trial.fault = earlier.fault
            self._changes_owed -= 1

    def _take_inspection(self, action: str, result: JsonIn) -> None:
        trial = self.trials.get(result["app"])
        if action == "assert_center" and result["by_name"]:
            key = tuple(result[part] for part in _CENTRE_KEY)
            if not result["pass"]:
                self._off_centre.append((result["app"], result["revision"]) + key)
                del self._off_centre[:-MAX_MEASUREMENTS]
            if trial and trial.is_of(result):
                others = [other for other in trial.centred if other != key][-MAX_MEASUREMENTS:]
                trial.centred = others + [key] if result["pass"] else others
        if not trial or result["revision"] != trial.revision:
            return
        trial.note_crash(result.get("crash"))
        if action == "check" and result["findings"]:
            first = result["findings"][0]
            rule = first["rule"].replace("_", " ")
            trial.fault = f"“{first['widget']}” failed the {rule} check: {first['detail']}"
        elif action == "check" and not result["checked"]:
            trial.fault = "it shows nothing"
        elif action == "check" and trial.is_of(result):
            trial.is_laid_out = True
        elif action in ("tap", "swipe", "enter"):
            trial.is_crash_free = False


def _take_run(trial: AppTrial, tool: str, result: JsonIn) -> None:
    if tool == "app_last_crash":
        trial.note_crash(result["crash"])
        trial.is_crash_free = trial.is_of(result) and result["crash"] is None
    elif tool == "app_start" and result["revision"] == trial.revision:
        trial.note_crash(result.get("crash"))
        is_proof = result["ready"] is True and result["foreground"] is False
        trial.begin_run(result["generation"] if is_proof else None)


def asks_for_centring(request: str) -> bool:
    data = request.encode().lower()
    for word in _CENTRE_WORDS:
        at = data.find(word.encode())
        while at >= 0:
            end = at + len(word)
            if not _is_in_word(data[max(0, at - 1) : at]) and not _is_in_word(data[end : end + 1]):
                return True
            at = data.find(word.encode(), end)
    return "居中" in request


def _is_in_word(byte: bytes) -> bool:
    return byte.isalpha() or byte.isdigit() or byte == b"_"
