"""cap, tools, memory and fs."""

import binascii
import os
from typing import Any

from agent.caller import ON_CABLE, OWNER, Caller
from agent.turn import Turn
from channels.at import arguments
from channels.at.chat import ORIGIN
from memory import entries, facts, identity
from system import files, jsontext, text
from system.errors import Failure
from tools_registry.approvals import grant_for

MAX_LISTED_ENTRIES = 200
_TEST_FILE = "/flash/at-self-test.txt"


async def call_tool(parts: Any, rest: str) -> list[str]:
    if not rest:
        return [
            f"{s['name']}: {text.one_line(s['description'], 80)}" for s in parts.registry.specs()
        ]
    call, address = arguments.without_chat(rest)
    name, _, given = call.partition(",")
    try:
        parsed = jsontext.loads(given.strip() or "{}")
    except ValueError as error:
        raise Failure("bad_request", f"The arguments were not read: {error}.")
    if call != rest:
        return [await _call_in_chat(parts, name.strip(), parsed, address)]
    return [jsontext.dumps(await parts.registry.call(ON_CABLE, name.strip(), parsed))]


async def _call_in_chat(parts: Any, name: str, given: Any, address: str) -> str:
    """As a turn, so that skills and tool groups land in that chat. The cable grants the call."""
    grants = [grant_for(name, parts.registry.assess(name, given))]
    conversation = parts.conversations.get(parts.dispatcher.chats.open(address))
    turn = Turn(0, "", conversation, parts.events, Caller(OWNER, ORIGIN, grants))
    try:
        is_ok, content = await parts.registry.call_in_turn(turn, name, jsontext.dumps(given))
    finally:
        turn.finish("done", "")  # A subagent that it spawned waits for this.
    if not is_ok:
        raise Failure("failed", content)
    return str(content)


async def offered_tools(parts: Any, rest: str) -> list[str]:
    id = parts.dispatcher.chats.open(arguments.address(rest or arguments.DEFAULT_CHAT))
    return [spec["name"] for spec in parts.registry.offered(parts.conversations.get(id))]


async def memory(parts: Any, rest: str) -> list[str]:
    daily = facts.text_files(facts.DAILY)
    if rest == "clear":
        for path in daily:
            files.remove(path)
        identity.MEMORY.write("")
        return []
    if rest not in ("", "list"):
        raise arguments.usage("memory,list or memory,clear")
    listed = entries.texts(identity.MEMORY.read().encode())
    for path in daily:
        listed += entries.texts(facts.read(path))
        if len(listed) > MAX_LISTED_ENTRIES:
            return listed[:MAX_LISTED_ENTRIES] + ["There are more. Search them with cap,memory."]
    return listed


async def file_system(parts: Any, rest: str) -> list[str]:
    call = parts.serial.call
    action, *given = arguments.split(rest) or ["list"]
    if action == "list" and len(given) <= 1:
        found = await call("fs_list", {"path": "".join(given) or "/flash"})
        return [e["name"] + ("/" if e["dir"] else f",{e['size']}") for e in found["entries"]]
    if action == "delete" and len(given) == 1:
        await call("fs_remove", {"path": given[0]})
        return []
    if action == "read" and len(given) <= 1:
        return [(await call("fs_read", {"path": "".join(given) or _TEST_FILE}))["text"]]
    if action == "write" and len(given) in (0, 2):
        path, content = given or (_TEST_FILE, "tabclaw")
        return [f"size={(await call('fs_write', {'path': path, 'text': content}))['size']}"]
    if action == "test" and not given:
        written = binascii.hexlify(os.urandom(256))
        files.write_atomic(_TEST_FILE, written)
        read = facts.read(_TEST_FILE)
        files.remove(_TEST_FILE)
        if read != written:
            raise Failure("storage", "The flash gave back other bytes than were written.")
        return [f"free={files.free_bytes('/flash')}"]
    raise arguments.usage("fs,list|read|delete,<path> or fs,write,<path>,<text> or fs,test")
