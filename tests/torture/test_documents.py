"""Damaged documents are refused with a reason, and their index outlives a cut or a pulled card."""

import zipfile

import pytest

from tests.harness.documents import docx, filler, paragraph, put, search, sources

BODY = (
    paragraph("Faults", is_heading=True) + "<w:tbl><w:tr><w:tc>" + paragraph("E4 &lt; 1 bar, 水")
    + "</w:tc></w:tr></w:tbl><mc:Fallback><w:t>twice</w:t></mc:Fallback><w:r><w:tab/><w:br/></w:r>"
)  # fmt: skip


def convert(inputs):
    import io

    from memory.documents import plain

    outcomes = []
    for data in map(bytes.fromhex, inputs):
        try:
            kind = "docx" if data.startswith(b"PK") else "html"
            outcomes.append(b"".join(plain.pieces(kind, io.BytesIO(data))).hex())
        except plain.Unreadable as failure:
            outcomes.append([failure.message])
    return outcomes


def read_xml(inputs):
    from memory.documents.word import _Reader

    def text_of(data, step):
        reader = _Reader()
        return b"".join([reader.feed(data[at : at + step]) for at in range(0, len(data), step)])

    return [[text_of(bytes.fromhex(data), step).hex() for step in (7, 1024)] for data in inputs]


def cut(inputs):
    import io
    import struct

    from memory.documents import passages, plain

    outcomes = []
    for data in inputs:
        cutter = passages.Cutter("a.md", io.BytesIO(bytes.fromhex(data)), [0, 1, 1, -1, 0])
        places = []
        try:
            while passage := cutter.cut():
                places.append(struct.unpack(passages.PLACE, passage[1]))
        except plain.Unreadable:
            places = None
        outcomes.append(places)
    return outcomes


def test_word_files_and_pages(fuzz):
    page = b"<meta charset=latin1><h1>Caf\xe9</h1><p>E4 &amp; E5<script>x</script>"
    outcomes = fuzz(convert, docx(BODY), docx(BODY, compression=zipfile.ZIP_STORED), page, cost=2)
    expected = ["# Faults\nE4 < 1 bar, 水 | \n\t\n"] * 2 + ["# Café\nE4 & E5"]
    assert [bytes.fromhex(text).decode() for _, text in outcomes[:3]] == expected


def test_words_markup_reads_the_same_in_any_pieces(fuzz, micropython):
    assert all(small == large for _, (small, large) in fuzz(read_xml, BODY.encode()))
    long = paragraph("salt &amp; 水 " * 2000).encode() + b"<w:p>"
    for text in micropython(read_xml, [long.hex()])[0]:
        assert bytes.fromhex(text).decode() == "salt & 水 " * 2000 + "\n"


def test_passages_cover_their_text(fuzz):
    text = ("# One\r\n```\n# x\n```\n\f[Page 2]\n" + "水" * 250 + filler(15)).encode()
    for data, places in fuzz(cut, text):
        if places is None:
            assert b"\0" in data or data.decode(errors="ignore").encode() != data
            continue
        ends = [0] + [offset + length for offset, _, _, _, length, _ in places]
        assert [place[0] for place in places] + [len(data)] == ends
        assert all(page == 1 + data.count(b"\f", 0, offset) for offset, _, page, *_ in places)


@pytest.mark.parametrize("mishap", ["pull", "cut"])
def test_the_index_outlives_a_mishap_at_each_write(device, choose, record_property, mishap):
    """The card takes no write after the chosen one, and for a cut the device restarts too."""
    slot = device.hardware.card

    def grow(number):
        device.tool("sd_agent_append", path="diary.txt", text=f"otter{number}x\n")
        return slot.writes

    put(device, "manual.docx", docx(BODY))
    grow(0)
    search(device, "otter0x")
    before = grow("")
    search(device, "otterx")
    cuts = choose(list(range(slot.writes - before)))
    for writes in cuts:
        grow(writes)
        slot.pull_after(writes)
        device.tool("memory", action="search", query="anything")
        if mishap == "cut":
            device.power_cycle()
        slot.set_in(False)
        slot.set_in(True)
        assert sources(device, f"otter{writes}x") == ["diary.txt"]
        assert sources(device, "E4") == ["manual.docx"]
    record_property("cuts of the documents' index", len(cuts))
