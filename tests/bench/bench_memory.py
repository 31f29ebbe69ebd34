"""The memory's recall, speed and size, through the serial link.

Recall needs LOCOMO, the path of a JSON list of conversations from the LoCoMo data set, each as
{"entries": [text], "questions": [{"question": text, "evidence": [index of an entry]}]}.
"""

import itertools
import json
import os
import random
import statistics
from pathlib import Path

import pytest

from tests.bench.cpu import cpu_ms

ENTRIES = 6000
SAMPLE = 300  # Adds that are timed together: enough to seal a segment of the index.
SEARCHES = 100


def add_all(device, entries):
    for entry in entries:
        device.tool("memory", action="add", text=entry)


def search(device, query):
    hits = device.tool("memory", action="search", query=query, limit=10)["hits"]
    return [hit["text"] for hit in hits]


def recalls(device, conversation):
    """For each question, the share of its evidence that is among the first ten hits."""
    for question in conversation["questions"]:
        evidence = {conversation["entries"][index] for index in question["evidence"]}
        yield len(evidence & set(search(device, question["question"]))) / len(evidence)


@pytest.mark.skipif("LOCOMO" not in os.environ, reason="LOCOMO does not name the data")
def test_recall(boot, figure):
    conversations = json.loads(Path(os.environ["LOCOMO"]).read_text())
    together, apart = boot(), []
    for number, conversation in enumerate(conversations, 1):
        device = boot()
        add_all(device, conversation["entries"])
        add_all(together, conversation["entries"])
        found = list(recalls(device, conversation))
        device.power_off()
        figure(f"Recall@10, conversation {number}", statistics.mean(found))
        apart += found
    figure("Recall@10, all questions", statistics.mean(apart), at_least=0.82)
    mixed = [share for each in conversations for share in recalls(together, each)]
    figure("  with all conversations in one memory", statistics.mean(mixed), at_least=0.72)


def sentences(words_each):
    """Made-up words, as frequent as Zipf's law has them. None is a stop word."""
    chance = random.Random(1)
    words = ["".join(chance.choices("bdfgklmnprtvaeiou", k=7)) for _ in range(8000)]
    weights = list(itertools.accumulate(1 / (rank + 10) for rank in range(len(words))))
    while True:
        said = " ".join(chance.choices(words, cum_weights=weights, k=words_each))
        yield f"{chance.choice(['Ann', 'Bob', 'Cy', 'Dee'])}: {said}"


def test_speed(device, micropython, figure):
    pid, entries = device.simulator.interpreter_pid, sentences(16)
    queries = list(itertools.islice(sentences(5), SEARCHES))

    def timed(work, *arguments):
        started = cpu_ms(pid)
        work(device, *arguments)
        return cpu_ms(pid) - started

    def add_ms():
        return timed(add_all, itertools.islice(entries, SAMPLE)) / SAMPLE

    empty_heap = device.tool("get_status")["heap_used"]
    add_all(device, itertools.islice(entries, 60))
    early = add_ms()
    add_all(device, itertools.islice(entries, ENTRIES - 60 - SAMPLE))
    for query in queries:
        search(device, query)
    held = device.tool("get_status")["heap_used"] - empty_heap
    late = add_ms()
    figure("CPU per add, from 60 entries on", early, "ms")
    figure("  from 6,000 on", late, "ms")
    figure("  ratio", late / early, at_most=1.25)
    figure("Heap held for 6,000 entries", held / 1024, "KB")
    device.power_off()
    micropython.flash = device.simulator.state.flash
    allocated, used = micropython(measure_search, queries)
    figure("  with all that a search allocates", (held + allocated) / 1024, "KB", at_most=256)
    figure("Flash used with 6,300 entries", used / 1024, "KB")


async def measure_search(queries):
    import asyncio
    import gc

    from boards import flash
    from memory.conversations import Conversations
    from memory.search.search import Search
    from system import files
    from system.events import Events

    search = Search(Conversations(None, Events()))
    asyncio.create_task(search.indexer.run())
    await search.indexer.caught_up()
    most = 0
    for query in queries:
        gc.collect()
        before = gc.mem_alloc()
        await search.find(query, 10)
        most = max(most, gc.mem_alloc() - before)
    return most, flash.BLOCKS * flash.BLOCK_BYTES - files.free_bytes("/flash")
