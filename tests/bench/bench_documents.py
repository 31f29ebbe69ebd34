"""Indexing and searching a shelf of manuals, in a Tab5's time."""

import itertools

import pytest

from tests.bench.bench_memory import sentences
from tests.bench.paced import Paced, busy_ms
from tests.harness.documents import docx, paragraph, put, search
from tests.harness.inside import probed

PAGES = 200
SENTENCES_A_PAGE = 20  # Of 16 words.


def pages(count, said):
    for number in range(1, count + 1):
        yield f"[Page {number}]\n" + "\n".join(itertools.islice(said, SENTENCES_A_PAGE)) + "\n\f"


def slowed(device, boot, tmp_path, figure):
    device.link.close()
    device.simulator.close()
    trace = tmp_path / "trace"
    return Paced(boot(device.simulator.state.folder, device_speed=True, trace=trace), trace, figure)


async def _allocated(parts, query):
    """By one search, with the collector off. So no more than this is ever in use."""
    import gc

    from firmware.features.memory.documents import Documents

    documents = Documents(parts.card, parts.shell.banners)
    documents.follow_card()
    gc.collect()
    before = gc.mem_alloc()
    await documents.add_hits(query, [], 10)
    gc.collect()
    held = gc.mem_alloc()
    gc.disable()
    await documents.add_hits(query, [], 10)
    allocated = gc.mem_alloc() - held
    gc.enable()
    return held - before, allocated


@pytest.mark.parametrize("manuals", [1, 10, 50])
def test_search(built, boot_with_card, boot, tmp_path, figure, manuals):
    said, contents = sentences(16), {}
    for number in range(manuals):
        text = "".join(pages(PAGES, said)) + f"E{number} means that the pressure is low."
        contents[f"agent/m{number}.pdf"] = b"%PDF"
        contents[f"agent/m{number}.pdf.txt"] = text.encode()
    device = boot_with_card(contents, size=128 * 1024 * 1024)
    device.wait_for(
        lambda: "incomplete" not in device.tool("memory", action="search", query="x"), 900
    )
    assert search(device, "E0 pressure")["hits"][0]["place"] == f"page {PAGES + 1}"
    paced, searches = slowed(device, boot, tmp_path, figure), []
    queries = list(itertools.islice(sentences(4), 5))
    for query in queries:
        with paced.recording() as turns:
            assert paced.device.tool("memory", action="search", query=query)["hits"]
        searches.append(turns)
    middle = sorted(([t.only("finding.py:add_hits") for t in s] for s in searches), key=busy_ms)[2]
    name = f"search of {manuals} manuals of {PAGES} pages"
    paced.report("A " + name, busy_ms(middle), "ms", middle)
    paced.report_stall(name, list(itertools.chain(*searches)))
    paced.device.link.close()
    paced.device.simulator.close()
    (tmp_path / "device").symlink_to(device.simulator.state.folder)
    with probed(built, tmp_path, _allocated) as inside:
        held, allocated = inside.request("probe", **{"with": [queries[0]]})["result"]
    figure("  heap that it passes through", allocated // 1024, "KB")
    figure("  heap held between searches", held // 1024, "KB")


@pytest.mark.parametrize("kind", ["txt", "docx", "html"])
def test_indexing(device, boot, tmp_path, figure, kind):
    count = 40
    lines = "".join(pages(count, sentences(16))).replace("\f", "").splitlines()
    data = {
        "txt": "\n".join(lines).encode(),
        "docx": docx(*map(paragraph, lines)),
        "html": "<p>".join(lines).encode(),
    }[kind]
    paced = slowed(device, boot, tmp_path, figure)
    with paced.recording(most_ms=300_000) as turns:
        put(paced.device, "manual." + kind, data)
    turns = [turn for turn in turns if turn.calls_of("shelf.py:_work")]
    paced.report(f"Indexing a page of .{kind}", busy_ms(turns) / count, "ms", turns)
    paced.report_stall(f"indexing .{kind}", turns)
