"""What a skill says that it needs of a computer. This device has none of it."""

from firmware.features.skills import outline
from system import text

MAX_HEAD_BYTES = 8192
MAX_NEEDS_BYTES = 300
_MAX_NAME_BYTES = 48


def described(head: str) -> str:
    """From a frontmatter, as in "the program gh; the system darwin". Empty if it needs nothing."""
    top = _map(outline.read(text.clip(head, MAX_HEAD_BYTES)))
    metadata = _map(top.get("metadata"))
    programs, either, variables, settings, systems = [], [], [], [], []
    # Each agent has its own key under metadata: openclaw, clawdbot, nanobot and others.
    for place in [top, top.get("clawdis"), metadata] + list(metadata.values()):
        fields = _map(place)
        requires = _map(fields.get("requires"))
        programs += _names(requires.get("bins"))
        either += _names(requires.get("anyBins"))
        variables += _names(requires.get("env")) + _variables(fields)
        settings += _names(requires.get("config"))
        systems += _names(fields.get("os")) or _names(_map(fields.get("nix")).get("systems"))
        for step in _list(fields.get("install")):
            programs += [name for name in _names(_map(step).get("bins")) if name not in either]
    phrases = [
        _all("the program", programs),
        _any("the program", either),
        _all("the environment variable", variables),
        _all("the OpenClaw setting", settings),
        _any("the system", systems),
    ]
    return text.clip("; ".join([phrase for phrase in phrases if phrase]), MAX_NEEDS_BYTES)


def _variables(fields: dict[str, object]) -> list[str]:
    names, optional = _names(fields.get("primaryEnv")), []
    for entry in _list(fields.get("envVars") or fields.get("env")):
        facts = _map(entry)
        named = _names(facts.get("name", entry))
        names += named
        if facts.get("required") in ("false", "False"):
            optional += named
    return [name for name in names if name not in optional]


def _all(kind: str, names: list[str]) -> str:
    names = sorted(set(names))
    return f"{kind}{'s' * (len(names) > 1)} {', '.join(names)}" if names else ""


def _any(kind: str, names: list[str]) -> str:
    return f"{kind} {' or '.join(sorted(set(names)))}" if names else ""


def _names(value: object) -> list[str]:
    joined = ",".join([each for each in _list(value) if isinstance(each, str)])
    names = [text.one_line(name, _MAX_NAME_BYTES) for name in joined.split(",")]
    return [name for name in names if name not in ("", "null", "~")]


def _map(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
