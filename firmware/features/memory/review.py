"""Every entry that the agent may recall, for its owner to read, correct or delete."""

from typing import TYPE_CHECKING

from agent.caller import OWNER
from memory import editing, entries, facts, identity, origins
from memory.search.forgotten import FORGOTTEN
from system import files, keylike, text
from system.errors import Failure
from system.pacing import Pacer
from tools_registry.commands import Command

if TYPE_CHECKING:
    from system.shapes import JsonIn, JsonOut
    from tools_registry.request import Request

PAGE_ENTRIES = 20
_TITLES = {
    identity.USER.path: identity.USER.title,
    identity.MEMORY.path: "Long-term",
    facts.SUPERSEDED: "No longer in long-term memory",
}
_DATE = len("2026-03-14")


def review_commands(stored: facts.Facts) -> list[Command]:
    async def run(request: Request) -> JsonOut:
        op = request.choice("op", ("list", "correct", "forget"), "list")
        if op == "list":
            listed, following = await page(request.text("query", ""), request.text("from", ""))
            return {"entries": listed, "next": following}
        await change(
            stored, request.text("entry"), None if op == "forget" else request.text("text")
        )
        return {}

    return [Command("memory_entries", OWNER, run, is_slow=True)]


def holds_entries(path: str) -> bool:
    is_memory = path.rpartition("/")[0] in (identity.FOLDER, facts.DAILY)
    return is_memory and facts.is_text_file(path) and path != identity.SOUL.path


async def page(query: str = "", start: str = "") -> tuple[list[JsonIn], str]:
    """The entries that hold each word of `query`, from `start` on, and where the next page starts.

    Each has the `entry` by which `change` knows it, its `text`, its `group` and its `origin`.
    """
    wanted, pacer, paths = text.lower(query).split(), Pacer(), _paths()
    first, skipped = _parted(start)
    if first not in paths:  # Its day was joined to a month meanwhile.
        first, skipped = "", 0
    listed: list[JsonIn] = []
    stored: list[str] = []
    following = ""
    for path in paths[paths.index(first) if first else 0 :]:
        for place, (group, entry) in enumerate(await _entries(path)):
            await pacer.rest()
            if (path == first and place < skipped) or (wanted and not _holds(entry, wanted)):
                continue
            # About you is sent as it stands.
            held = entry if path == identity.USER.path else FORGOTTEN.without(entry, is_entry=True)
            if held and len(listed) == PAGE_ENTRIES:
                following = f"{path}:{place}"
                break
            if held:
                name = f"{path}:{origins.key(entry)}"
                listed.append({"entry": name, "text": keylike.masked(held), "group": group})
                stored.append(entry)
        if following:
            break
    for each, origin in zip(listed, await origins.find(stored)):
        each["origin"] = origin or "Written by hand, or its origin was not kept"
    return listed, following


async def change(stored: facts.Facts, name: str, new: str | None) -> None:
    """Corrects the entry or, without `new`, forgets it. Either way its copies are taken back."""
    if new is not None and not (new := new.strip()):
        raise Failure("bad_request", "Type the fact, or forget it instead.")
    path, key = _parted(name)
    entry, pacer = "", Pacer()
    for _, each in await _entries(path) if holds_entries(path) else ():
        entry = each if origins.key(each) == key else entry
        await pacer.rest()
    if not entry:
        raise Failure("changed", "That entry has been changed or forgotten meanwhile.")
    if new == entry:
        return
    if path == identity.USER.path:
        await _change_about_you(entry, new)
    elif new is None:
        await stored.forget(entry)
    else:
        await stored.edit(entry, new)
    if new:
        origins.note({new: "Corrected by you"})


async def _change_about_you(entry: str, new: str | None) -> None:
    pieces = []
    for span in entries.spans(identity.USER.read().encode()):
        if entries.text_of(span) != entry:
            pieces.append(span.decode())
        elif new:
            pieces.append((entries.render(new) if entries.is_bullet(span) else new) + "\n")
    await editing.write(identity.USER, "".join(pieces))


def _paths() -> list[str]:
    """About you, what was noted last, the lasting facts, and then back through the days."""
    days = facts.text_files(facts.DAILY)[::-1]
    first = [identity.USER.path] + days[:1] + [identity.MEMORY.path]
    others = [path for path in facts.text_files(identity.FOLDER) if path not in first]
    return [path for path in first + others + days[1:] if holds_entries(path)]


async def _entries(path: str) -> list[tuple[str, str]]:
    """Each with its group's title. A day's, or a month's, come newest first."""
    if not files.exists(path) or files.is_folder(path):
        return []
    folder, _, name = path.rpartition("/")
    group = _TITLES.get(path) or (_day(name) if folder == facts.DAILY else name)
    found, pacer = [], Pacer()
    for span in entries.spans(facts.read(path)):
        if entries.is_day_heading(span):
            group = _day(span[len(entries.DAY_HEADING) :][:_DATE].decode())
        elif entry := entries.text_of(span):
            is_heading = entry.startswith("#") and entry.lstrip("#").startswith(" ")
            if entries.is_bullet(span) or not is_heading:
                found.append((group, entry))
        await pacer.rest()
    return found[::-1] if folder == facts.DAILY else found


def _day(name: str) -> str:
    return "Noted " + name.partition(".")[0][:_DATE] if name[:1].isdigit() else "Noted"


def _holds(entry: str, words: list[str]) -> bool:
    folded = text.lower(entry)
    return all(word in folded for word in words)


def _parted(name: str) -> tuple[str, int]:
    path, _, number = name.rpartition(":")
    return (path, int(number)) if text.is_number(number) else ("", 0)
