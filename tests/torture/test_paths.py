"""No spelling of a path or a name leads out of its folder."""

import posixpath
import re


def resolve(inputs):
    from apps.runtime.library import Library
    from firmware.commands import transfer
    from memory import notes
    from system import card_paths
    from system.errors import Failure, HardwareError
    from system.events import Events
    from system.stored import SYSTEM, Stored

    portable = [Stored(f"{SYSTEM}/{name}", ending=".json") for name in ("apps", "jobs")]
    policies = {
        "card": lambda text: card_paths.resolve("/sd/agent", text),
        "flash": transfer.flash_path,
        "backup": lambda text: transfer.flash_path(text, portable),
        "note": notes._file_name,
        "app": Library(Events()).path,
    }

    def accepted(data):
        found = {}
        for name, policy in policies.items():
            try:
                found[name] = policy(data.decode()).encode().hex()
            except (UnicodeError, HardwareError, Failure):
                pass
        return found

    return [accepted(bytes.fromhex(data)) for data in inputs]


RULES = {
    "card": rb"/sd/agent(/[^\x00-\x1f\x7f/\\:*?\"<>|]+(?<![. ]))*",
    "flash": rb"/flash(?!/system(/|\Z))(/[^\x00-\x1f/]+)*",
    "backup": rb"/flash((?!/system(/|\Z))(/[^\x00-\x1f/]+)*|/system/(apps|jobs)/[^/]*\.json)",
    "note": rb"(?!\.)[^\x00-\x1f/\\]+",
    "app": rb"/flash/apps/[a-z0-9_-]+\.py",
}
CORPUS = (
    *(b"reports/May 1.csv", b"/SD/agent/a/b/", b"./a/../../b", b"/sd/agents/con.txt", b"tally"),
    *(b"/flash/notes/./a.md", b"/flash//system/settings.json", b"/flash/system/jobs/1.json"),
    b"/flash/a/../system/apps/a.state.json",
)


def test_every_path_policy(fuzz):
    accepting = set()
    for data, accepted in fuzz(resolve, *CORPUS):
        for policy, digits in accepted.items():
            path = bytes.fromhex(digits)
            assert re.fullmatch(RULES[policy], path), (policy, data)
            assert posixpath.normpath(path) == path, (policy, data)
            accepting.add(policy)
    assert accepting == set(RULES)
