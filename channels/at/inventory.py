"""The AT commands cap, tools, memory and fs."""

import os
from typing import TYPE_CHECKING

from channels.at import arguments
from system import jsontext, text
from system.errors import Failure

if TYPE_CHECKING:
    from channels.at.arguments import CallCommand

_TEST_FILE = "/flash/at-self-test.txt"


async def call_tool(call: CallCommand, rest: str) -> list[str]:
    if not rest:
        tools = (await call("chat_tools"))["tools"]
        return [f"{name}: {text.one_line(description, 80)}" for name, description in tools]
    asked, chat = arguments.without_chat(rest)
    name, _, given = asked.partition(",")
    try:
        fields = {"name": name.strip(), "args": jsontext.loads(given.strip() or "{}")}
    except ValueError as error:
        raise Failure("bad_request", f"The arguments were not read: {error}.")
    if asked != rest:
        return [(await call("chat_tool_call", chat=chat, **fields))["text"]]
    reply = await call("tool_call", **fields)
    if not reply["ok"]:
        raise Failure("failed", reply["err"])
    return [jsontext.dumps(reply["result"])]


async def offered_tools(call: CallCommand, rest: str) -> list[str]:
    offered = await call("chat_tools", chat=arguments.address(rest or arguments.DEFAULT_CHAT))
    return [name for name, _ in offered["tools"]]


async def memory(call: CallCommand, rest: str) -> list[str]:
    if rest == "clear":
        await call("memory_clear")
        return []
    if rest not in ("", "list"):
        raise arguments.usage("memory,list or memory,clear")
    listed = await call("memory_list")
    hint = ["There are more. Search them with cap,memory."] if listed["more"] else []
    return list(listed["entries"] + hint)


async def file_system(call: CallCommand, rest: str) -> list[str]:
    action, *given = arguments.split(rest) or ["list"]
    if action == "list" and len(given) <= 1:
        found = await call("fs_list", path="".join(given) or "/flash")
        return [e["name"] + ("/" if e["dir"] else f",{e['size']}") for e in found["entries"]]
    if action == "delete" and len(given) == 1:
        await call("fs_remove", path=given[0])
        return []
    if action == "read" and len(given) <= 1:
        return [(await call("fs_read", path="".join(given) or _TEST_FILE))["text"]]
    if action == "write" and len(given) in (0, 2):
        path, content = given or (_TEST_FILE, "tabclaw")
        return [f"size={(await call('fs_write', path=path, text=content))['size']}"]
    if action == "test" and not given:
        written = os.urandom(256).hex()
        await call("fs_write", path=_TEST_FILE, text=written)
        read = await call("fs_read", path=_TEST_FILE)
        await call("fs_remove", path=_TEST_FILE)
        if read["text"] != written:
            raise Failure("storage", "The flash gave back other bytes than were written.")
        return [f"free={(await call('fs_list', path='/flash', max=0))['free_bytes']}"]
    raise arguments.usage("fs,list|read|delete,<path> or fs,write,<path>,<text> or fs,test")
