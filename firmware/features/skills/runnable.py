"""Which of a skill's scripts can run on this device, as far as reading them shows."""

from typing import TYPE_CHECKING

from apps.runtime.library import MAX_SOURCE_BYTES, unix
from apps.runtime.modules import MODULES
from system import text
from system.errors import Failure
from system.pacing import Pacer

if TYPE_CHECKING:
    from apps.runtime.supervisor import Supervisor

MAX_TOLD_BYTES = 1500
_MAX_REASON_BYTES = 160
_INNER_MODULES = ("os.path", "collections.abc")
_SHELL = "a shell script"
_ANYWHERE = {"sh": _SHELL, "bash": _SHELL, "ps1": _SHELL, "bat": _SHELL, "lua": "Lua"}
_IN_SCRIPTS = {"js": "JavaScript", "cjs": "JavaScript", "mjs": "JavaScript", "ts": "TypeScript"}
_OPTIONAL = (b"try:", b"if TYPE_CHECKING:")


async def verdicts(folder: str, paths: list[str], apps: Supervisor) -> dict[str, str]:
    """For each script, why it cannot run. That is empty for one that can."""
    found, imports, pacer = {}, {}, Pacer()
    sources = [path for path in paths if path.endswith(".py")]
    for path in sources:
        imports[path] = await _imports(_read(folder, path), pacer)
    for path in paths:
        if language := _other_language(path):
            found[path] = f"is {language}, and only Python runs here"
        elif path in sources and not ("/" + path).endswith("/__init__.py"):
            used, missing = _follow(path, imports)
            reason = "needs " + ", ".join(missing) if missing else await _fault(folder, used, apps)
            found[path] = text.clip(reason, _MAX_REASON_BYTES)
        await pacer.rest()
    return found


def told(scripts: dict[str, str]) -> dict[str, object]:
    """For a tool's result, which has little room. Those with one reason share a line."""
    if not scripts:
        return {}
    alike: dict[str, list[str]] = {}
    for path in sorted(scripts):
        alike.setdefault(scripts[path], []).append(path)
    can_run = alike.pop("", [])
    lines = sorted([", ".join(paths) + ": " + reason for reason, paths in alike.items()])
    members = {
        "scripts_that_run": text.clip(", ".join(can_run), MAX_TOLD_BYTES // 3),
        "scripts_that_cannot_run": text.clip("\n".join(lines), MAX_TOLD_BYTES),
    }
    summary = f"{len(can_run)} of {len(scripts)} can run here"
    return {"scripts": summary} | {key: value for key, value in members.items() if value}


def _other_language(path: str) -> str:
    name = path.rpartition("/")[2]
    ending = name.rpartition(".")[2].lower()
    if "." not in name:
        return _SHELL if path.startswith("scripts/") and not name.isupper() else ""
    is_script = path.startswith("scripts/") or path == name
    return _ANYWHERE.get(ending) or (_IN_SCRIPTS.get(ending, "") if is_script else "")


def _read(folder: str, path: str) -> bytes:
    with open(f"{folder}/{path}", "rb") as file:
        return file.read(MAX_SOURCE_BYTES + 1)


async def _imports(source: bytes, pacer: Pacer) -> list[tuple[str, bool]]:
    """Each module, and whether it is needed. The name after `from a import` may be one too."""
    found, is_in_string, optional_from = [], False, None
    for line in unix(source).split(b"\n"):
        await pacer.rest()
        code, was_in_string = line.partition(b"#")[0].strip(), is_in_string
        is_in_string ^= (line.count(b'"""') + line.count(b"'''")) % 2 == 1
        if was_in_string or not code:
            continue
        depth = len(line) - len(line.lstrip())
        if optional_from is None or depth <= optional_from:
            is_optional = code in _OPTIONAL or code.startswith(b"except")
            optional_from = depth if is_optional else None
        if code.startswith((b"import ", b"from ")):
            start, _, names = text.decode(code).partition(";")[0].partition("import ")
            named = [each.split()[0] for each in names.strip("()").split(",") if each.strip()]
            if start and names:
                package = start[len("from ") :].strip()
                found += [(package.rstrip(".") + "." + name, False) for name in named]
                named = [package]
            found += [(name, optional_from is None) for name in named]
    return found


def _follow(entry: str, imports: dict[str, list[tuple[str, bool]]]) -> tuple[list[str], list[str]]:
    """The skill's files that it uses, and the modules that those lack."""
    used, missing = [entry], set()
    for path in used:
        for module, is_needed in imports[path]:
            own = _own(module, path, imports)
            if own is not None:
                used += [each for each in own if each not in used]
            elif is_needed and not (module in MODULES or module in _INNER_MODULES):
                missing.add(module.partition(".")[0] or module)
    return used, sorted(missing - {"claw"})


def _own(
    module: str, importer: str, sources: dict[str, list[tuple[str, bool]]]
) -> list[str] | None:
    """The files that importing it runs, if it is the skill's, in any folder above the importer."""
    folder, inner = importer, module.lstrip(".").replace(".", "/")
    while folder:
        folder = folder.rpartition("/")[0]
        path = f"{folder}/{inner}".strip("/")
        if not inner or any(
            each == path + ".py" or each.startswith(path + "/") for each in sources
        ):
            return [each for each in (path + ".py", path + "/__init__.py") if each in sources]
    return None


async def _fault(folder: str, used: list[str], apps: Supervisor) -> str:
    for path in used:
        try:
            fault = await apps.check_syntax(_read(folder, path))
        except Failure as error:
            return "could not be checked: " + error.message
        if fault:
            where = "" if path == used[0] else f" of {path}"
            return f"has Python that MicroPython lacks, at line {fault[1]}{where}: {fault[0]}"
    return ""
