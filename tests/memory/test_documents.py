"""The documents on the card, from their arrival to the model's answer."""

import json
from pathlib import Path

import pytest

from tests.harness.card import Computer
from tests.harness.command import run
from tests.harness.documents import docx, filler, paragraph, pdf, put, search, sources
from tests.harness.model_server import call, say
from tests.security.test_outside_text import asked_in

E4 = "E4 means that the water pressure is low."
INDEX = "/sdcard/tabclaw-index/"
PAGES = Path(__file__).parents[1] / "formats" / "pdf-text-1.txt"


def states(device):
    def settled():
        listed = device.request("documents")["documents"]
        return all(each["state"] != "waiting" for each in listed) and listed

    return {each["path"].rpartition("/")[2]: each["why"] for each in device.wait_for(settled)}


def index_files(card_files, device):
    return {path: data for path, data in card_files(device).items() if path.startswith(INDEX)}


def test_a_pdf_is_put_and_the_model_finds_the_page(device, model, tmp_path):
    file = tmp_path / "Boiler manual.pdf"
    file.write_bytes(pdf("Contents", "", E4, "Open the filling loop until 1.5 bar."))
    with device.port_released() as port:
        done = run("tabclaw", "put", "/sdcard/agent/manuals/", file, "--port", port)
    assert "with the text of 3 of its 4 pages" in done.stdout, done.stderr
    put(device, "oven.txt", b"On the oven, E4 is a broken probe.")

    device.configure_model(model.url)
    question = "What does the boiler's manual say about E4?"
    model.script(call("memory", action="search", query=question), say("Low pressure."))
    device.ask(question)
    hit = json.loads(model.requests[-1]["messages"][-1]["content"])["hits"][0]
    assert (hit["text"], hit["place"]) == (E4, "page 3")
    assert hit["source"] == "/sdcard/agent/manuals/Boiler manual.pdf"
    rest = device.tool("sd_agent_read", path=hit["source"], offset=hit["offset"])["text"]
    assert rest.startswith("[Page 3]\n" + E4) and "[Page 4]\nOpen the filling loop" in rest


def test_each_format_gives_its_place_and_is_read_on_from_there(boot_with_card):
    cells = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in ("F.04", "Fan &amp; flue"))
    markdown = "# Care\n```sh\n# not a heading\n```\nDust it.\n## Faults\nThe gasket leaks.\n"
    html = "<meta charset=windows-1252><script>x</script><h2><b>Pannes</b></h2><p>Brûleur à 60 °C"
    contents = {
        "long.txt": (filler(9000) + "Bleed the radiator.\n").replace("\n", "\r\n").encode(),
        "care.md": b"\xef\xbb\xbf" + markdown.encode(),
        "page.HTML": html.encode("windows-1252"),
        "wide.txt": "Descale the kettle".encode("utf-16"),
        "chinese.txt": ("这是说明书。" * 50 + "锅炉水压过低时请补水。").encode(),
        "a/b/word.docx": docx(
            paragraph("Störungen", is_heading=True),
            paragraph("Ther", "mostat ", "stuck"),
            "<w:p><w:del><w:r><w:delText>withdrawn</w:delText></w:r></w:del></w:p>",
            f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>",
        ),
        "sample.pdf": b"%PDF-",
        "sample.pdf.txt": PAGES.read_bytes(),
        "other.pdf": b"%PDF-",
        "other.pdf.txt": b"As pdftotext\fwrites it: siphon\f",
    }
    device = boot_with_card({"agent/" + name: data for name, data in contents.items()})
    for query, name, place, said in (
        ("bleeding radiators", "long.txt", "from line 89", "Bleed the radiator."),
        ("dust", "care.md", "under “Care”, from line ", "Dust it."),
        ("gasket", "care.md", "under “Faults”, from line 6", "## Faults\nThe gasket leaks."),
        ("bruleur", "page.HTML", "under “Pannes”", "Brûleur à 60 °C"),
        ("kettle", "wide.txt", "from line 1", "Descale the kettle"),
        ("水压", "chinese.txt", "from line 1", "锅炉水压过低"),
        ("thermostat", "a/b/word.docx", "under “Störungen”", "Thermostat stuck"),
        ("f4", "a/b/word.docx", "under “Störungen”", "F.04 | Fan & flue |"),
        ("E-4", "sample.pdf", "page 2", E4),
        ("siphon", "other.pdf", "page 2", "writes it: siphon"),
    ):
        hit = search(device, query)["hits"][0]
        assert hit["source"] == "/sdcard/agent/" + name and hit["place"].startswith(place), hit
        page = device.tool("sd_agent_read", path=hit["source"], offset=hit["offset"])
        assert said in hit["text"] and said in page["text"]
    assert sources(device, "withdrawn") == []


def test_what_cannot_be_read_says_why(boot_with_card):
    from tabclaw import pdf_text

    word = docx(paragraph(filler(50)))
    pdfs = {"scan.pdf": pdf(""), "locked.pdf": pdf(E4, password="x"), "torn.pdf": pdf(E4)[:200]}
    cases = {
        "scan.pdf": "OCR",
        "locked.pdf": "password",
        "torn.pdf": "damaged",
        "bare.pdf": "tabclaw put /sdcard/agent/ FILE.pdf",
        "newer.pdf": "has changed",
        "old.doc": "Save it as .docx",
        "secret.docx": "password",
        "torn.docx": "damaged",
        "flipped.docx": "damaged",
        "pictures.docx": "no text",
        "latin.txt": "it as UTF-8",
        "latin.html": "it as UTF-8",
        "odd.html": "x-klingon",
    }
    contents = pdfs | {name + ".txt": pdf_text.extract(data).stored for name, data in pdfs.items()}
    contents |= {
        "bare.pdf": pdf(E4),
        "newer.pdf": pdf(E4),
        "newer.pdf.txt": PAGES.read_bytes(),
        "old.doc": b"\xd0\xcf\x11\xe0",
        "secret.docx": b"\xd0\xcf\x11\xe0",
        "torn.docx": word[:-40],
        "flipped.docx": word[:200] + bytes(8) + word[208:],
        "pictures.docx": docx("<w:p><w:r><w:drawing/></w:r></w:p>"),
        "latin.txt": b"caf\xe9 au lait",
        "latin.html": b"<p>caf\xe9 au lait",
        "odd.html": b"<meta charset=x-klingon>",
    }
    device = boot_with_card({"agent/" + name: data for name, data in contents.items()})
    (told,) = search(device, "the locked one")["unreadable"]
    assert told["source"] == "/sdcard/agent/locked.pdf" and "password" in told["why"]
    reasons = states(device)
    assert set(reasons) == set(cases)
    for name, why in cases.items():
        error = device.call_tool("sd_agent_read", path=name)["err"]
        assert why in reasons[name] and error.startswith("not_text:") and why in error
    assert pdf_text.extract(pdf(E4, password="")).pages_with_text == 1  # Only locked against edits.


def test_the_screen_says_why_too(device, screen):
    put(device, "boiler.doc", b"\xd0\xcf\x11\xe0")
    screen.wait_for_text("boiler.doc cannot be searched. The device cannot read .doc files.")


def test_changes_are_followed_and_logs_cost_nothing(device, card_files):
    device.tool("sd_agent_write", path="diary.md", text="Planted tulips.\n")
    put(device, "page.html", b"<p>apples")
    assert sources(device, "tulips") == ["diary.md"] and sources(device, "apples") == ["page.html"]
    put(device, "page.html", b"<p>grapes")  # The same size, and perhaps the same time.
    assert sources(device, "apples") == [] and sources(device, "grapes") == ["page.html"]

    before = index_files(card_files, device)
    for path in ("logs/door.txt", "meter.csv"):
        device.tool("sd_agent_append", path=path, text="roses\n")
    assert sources(device, "roses") == []
    device.tool("sd_agent_append", path="diary.md", text="Pruned roses.\n")
    assert index_files(card_files, device) == before
    assert search(device, "roses")["hits"][0]["text"] == "Planted tulips.\nPruned roses."

    for name in ("diary.md", "page.html"):
        device.link.request("fs_remove", path="/sdcard/agent/" + name, card=True)
    assert sources(device, "roses grapes") == [] and index_files(card_files, device) == {}


def test_a_computer_changes_the_card_while_it_is_out(boot):
    device = boot(on=False)
    computer = Computer(device)
    big = filler(9000).encode()
    computer.format({"agent/big.txt": big, "agent/gone.txt": b"walrus", "agent/a.txt": b"otter"})
    device.power_on()
    assert sources(device, "walrus") == ["gone.txt"]
    places = {path for path in computer.read() if path.endswith(".pla")}

    device.hardware.card.set_in(False)
    assert search(device, "walrus") == {"hits": []}
    computer.run("mren", "::/agent/big.txt", "::/agent/heat pump.txt")
    computer.run("mdel", "::/agent/gone.txt", "::/agent/a.txt")
    computer.put("agent/a.txt", b"beaver dam")
    device.hardware.card.set_in(True)
    assert sources(device, "walrus otter") == [] and sources(device, "beaver") == ["a.txt"]
    assert sources(device, "w8000x")[0] == sources(device, "heat pump")[0] == "heat pump.txt"
    assert len(places & set(computer.read())) == len(places) - 2  # A new name is not read again.

    before = computer.read()
    device.power_cycle()
    assert sources(device, "beaver") == ["a.txt"] and computer.read() == before


@pytest.mark.parametrize("suffix", [".run", ".pla", ".cat"])
def test_a_damaged_index_is_made_again(boot_with_card, card_files, suffix):
    device = boot_with_card({"agent/a.txt": E4.encode()})
    assert sources(device, "e4") == ["a.txt"]
    contents = {
        path.removeprefix("/sdcard/"): b"\x01" * len(data) if path.endswith(suffix) else data
        for path, data in card_files(device).items()
    }
    assert sources(boot_with_card(contents), "e4") == ["a.txt"]


def test_a_full_card_says_so(boot_with_card):
    device = boot_with_card({"agent/a.txt": filler(11_000).encode()}, size=512 * 1024)
    assert "The SD card is full" in search(device, "w10900x")["incomplete"]


def test_the_memory_is_not_drowned_and_documents_are_outside_text(device, model):
    device.configure_model(model.url)
    device.tool("memory", action="add", text="The boiler was serviced by Ann")
    put(device, "boiler.txt", filler(500).encode())
    assert sources(device, "Who serviced the boiler?")[0].startswith("memory/")

    store = call("notes", action="append", name="todo", text="Send the diary away")
    for reading, asks in (
        (call("memory", action="search", query="Ann"), 0),
        (call("memory", action="search", query="w7x"), 1),
        (call("sd_agent_read", path="boiler.txt"), 1),
    ):
        device.request("chat_session", op="new")
        asked = asked_in(device, model, "Look it up", reading, store)
        assert ["has read a document" in each["summary"] for each in asked] == [True] * asks


async def _imported(parts):
    import sys

    from firmware.features.memory.documents import Documents

    documents = Documents(parts.card, parts.shell.banners)
    documents.follow_card()
    assert await documents.add_hits("boiler", [], 10) == {}
    return sorted(name for name in sys.modules if name.startswith("memory.documents."))


def test_with_no_documents_the_index_is_not_even_imported(inside):
    assert inside(_imported) == ["memory.documents.folder"]
