"""The commands that write, consolidate and reindex the memory."""

from typing import TYPE_CHECKING

from agent.caller import CABLE, OWNER
from memory import editing, identity
from system.errors import Failure
from tools_registry.commands import Command

if TYPE_CHECKING:
    from firmware.features.memory.consolidation import Consolidation
    from firmware.features.memory.documents import Documents
    from memory.search.indexer import Indexer
    from system.shapes import JsonOut
    from tools_registry.request import Request


def memory_commands(
    consolidation: Consolidation, indexer: Indexer, documents: Documents
) -> list[Command]:
    async def consolidate(request: Request) -> JsonOut:
        return await consolidation.run() | {"type": "mem_consolidate_result", "ok": True}

    async def reindex(request: Request) -> JsonOut:
        indexer.rebuild()
        indexer.check_packs(afresh=True)
        await indexer.settled.wait()
        if indexer.problem:
            raise Failure("storage", indexer.problem)
        return {"type": "mem_reindex_result", "ok": True, "entries": len(indexer.index.owners)}

    return [
        Command("memory_update", CABLE, _update),
        Command("mem_consolidate", CABLE, consolidate, is_slow=True),
        Command("mem_reindex", CABLE, reindex, is_slow=True),
        Command("documents", OWNER, lambda request: documents.describe(), is_passive=True),
    ]


async def _update(request: Request) -> JsonOut:
    note = identity.NOTES[request.choice("note", identity.ORDER, "memory")]
    text = request.text("text")
    if request.flag("append", False) and (old := note.read().rstrip()):
        text = old + "\n" + text
    await editing.write(note, text)
    return {"type": "memory_update_ack", "ok": True, "path": note.path}
