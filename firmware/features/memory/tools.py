"""memory: facts that outlast a conversation, and a search over all that the device has kept."""

from typing import TYPE_CHECKING

from agent.caller import APP, CABLE, CLIENT, DEVICE, GUEST, JOB
from agent.receipts import quoted
from memory import origins
from memory.documents.folder import OUTSIDE
from memory.search import sources
from memory.search.forgotten import FORGOTTEN
from system import text
from tools_registry import schema
from tools_registry.tool import DESTRUCTIVE, READ, WRITE, Action, Tool, require

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.memory.documents import Documents
    from memory.facts import Facts
    from memory.search.search import Hit, Search
    from system.shapes import JsonIn, JsonOut

DEFAULT_HITS = 10
MAX_HITS = 50
_SIMILAR_HITS = 3
_ASKERS = {CABLE: "USB", CLIENT: "a desktop agent", JOB: "an automation"}

# Each action's risk, its description, and the arguments that it needs.
_ACTIONS = {
    "add": (WRITE, "Add to the memory", ("text",)),
    "search": (READ, "Search the memory", ("query",)),
    "edit": (WRITE, "Correct an entry of the memory", ("old", "text")),
    "forget": (DESTRUCTIVE, "Forget the entry with “{}”. This cannot be undone.", ("text",)),
}


def tool(facts: Facts, search: Search, documents: Documents) -> Tool:
    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        action = arguments["action"]
        if action == "add":
            path = await facts.add(arguments["text"])
            origins.note({arguments["text"]: _origin(turn)})
            return {"added_to": _short(path)}
        if action == "edit":
            entry = await facts.edit(arguments["old"], arguments["text"])
            origins.note({entry: _origin(turn)})
            return {"edited": entry}
        if action == "forget":
            return await _forget(facts, search, arguments["text"])
        limit = arguments.get("limit", DEFAULT_HITS)
        return await _search(search, documents, arguments["query"], limit, turn)

    return Tool(
        "memory",
        "Remember facts about the user; lists go in notes. search covers chats and manuals.",
        schema.record(
            "action",
            action=schema.choice("add", "search", "edit", "forget"),
            text=schema.string(),
            old=schema.string("edit: words to replace"),
            query=schema.string(),
            limit=schema.integer(1, MAX_HITS),
        ),
        _assess,
        run,
    ).open_to_guests(
        "Add a lasting fact to the owner's memory. It cannot be read here.",
        schema.record("action text", action=schema.choice("add"), text=schema.string()),
    )


def _assess(arguments: JsonIn) -> Action:
    risk, description, needed = _ACTIONS[arguments["action"]]
    require(arguments, *needed)
    entry = text.one_line(arguments.get("text", ""), 160)
    stored = arguments.get("text") or None
    return Action(
        risk,
        description.format(entry),
        arguments["action"],
        stored,
        steers=risk == WRITE,
        receipt=lambda result: _receipt(arguments, result),
    )


def _receipt(arguments: JsonIn, result: JsonIn) -> str:
    if "added_to" in result:
        return "Remembered " + quoted(arguments["text"])
    if "edited" in result:
        return "Corrected the memory to " + quoted(result["edited"])
    return "Forgot an entry of the memory" if "forgot" in result else ""  # So it is not quoted.


async def _search(
    search: Search, documents: Documents, query: str, limit: int, turn: Turn
) -> JsonOut:
    is_in_view = turn.conversation.size and not turn.conversation.skip
    without = (sources.chat_source(turn.session_id),) if is_in_view else ()
    hits: list[JsonOut] = [_described(h) for h in await search.find_in_all(query, limit, without)]
    missed = search.missed
    result = dict(await documents.add_hits(query, hits, limit), hits=hits)
    if "read_on" in result:
        turn.outside.note(OUTSIDE)
    if missed:
        result["incomplete"] = f"{missed} {result.get('incomplete', '')}".strip()
    return result


async def _forget(facts: Facts, search: Search, part: str) -> JsonOut:
    entry = await facts.forget(part)
    await search.indexer.caught_up()
    # About you is the owner's alone, and an entry may be too unlike this one to be hidden.
    hits = await search.find(entry, _SIMILAR_HITS)
    similar = [_described(hit) for hit in hits if FORGOTTEN.without(hit.text) != hit.text]
    return {"forgot": entry, "still_kept": similar} if similar else {"forgot": entry}


def _described(hit: Hit) -> dict[str, str]:
    described = {"text": hit.text, "source": _short(hit.source)}
    if hit.kind == sources.CHAT:
        described["by"] = "assistant" if hit.is_reply else "user"
    elif hit.day not in hit.source:
        described["day"] = hit.day
    return described


def _origin(turn: Turn) -> str:
    caller, read = turn.caller, turn.outside.sources(with_guests=turn.caller.role != GUEST)
    if caller.role == GUEST:
        who = f"{caller.name}, a guest" if caller.name else "a guest"
    elif caller.role == APP:
        who = "the app " + caller.origin.partition(":")[2]
    else:
        chat = "your chat" + (" through " + caller.origin) * (
            caller.origin not in (DEVICE, "subagent")
        )
        who = _ASKERS.get(caller.role, chat)
    return "From " + who + (", after reading " + ", ".join(read) if read else "")


def _short(path: str) -> str:
    return path.replace("/flash/", "", 1)
