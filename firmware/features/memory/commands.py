"""Writing, consolidating and reindexing the memory."""

from typing import TYPE_CHECKING

from memory import identity
from system.errors import Failure

if TYPE_CHECKING:
    from channels.serial.line import SerialLine
    from firmware.features.memory.consolidation import Consolidation
    from memory.search.indexer import Indexer
    from system.shapes import JsonOut
    from tools_registry.request import Request


def attach(line: SerialLine, consolidation: Consolidation, indexer: Indexer) -> None:
    async def consolidate(request: Request) -> JsonOut:
        try:
            return await consolidation.run() | {"type": "mem_consolidate_result", "ok": True}
        except Failure as error:
            raise Failure(error.code, str(error))

    async def reindex(request: Request) -> JsonOut:
        indexer.rebuild()
        await indexer.settled.wait()
        if indexer.problem:
            raise Failure("storage", indexer.problem)
        return {"type": "mem_reindex_result", "ok": True, "entries": len(indexer.index.owners)}

    line.handle("memory_update", _update)
    line.handle("mem_consolidate", consolidate, slow=True)
    line.handle("mem_reindex", reindex, slow=True)


async def _update(request: Request) -> JsonOut:
    note = identity.NOTES[request.choice("note", identity.ORDER, "memory")]
    text = request.text("text")
    try:
        if request.flag("append", False) and (old := note.read().rstrip()):
            text = old + "\n" + text
        note.write(text)
    except Failure as error:
        raise Failure("bad_value", str(error))
    return {"type": "memory_update_ack", "ok": True, "path": note.path}
