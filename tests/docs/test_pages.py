"""The manual's generated pages are current, its links lead somewhere, and its guide is short."""

import re

from tabclaw.paths import TREE
from tests.docs.references import DOCS, pages

PAGES = [TREE / "README.md", *sorted(DOCS.rglob("*.md"))]
MAX_GUIDE_WORDS = 8000


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Its links and pictures within the project."""
    return re.findall(r'(?:\]\(|src=")(?!https?:)([^\s")]+)', re.sub("`.*?`", "", prose(page)))


def linked_files(page):
    return {(page.parent / target.partition("#")[0]).resolve() for target in links(page)}


def test_the_generated_pages_are_current(built, tmp_path):
    for name, text in pages(built, tmp_path).items():
        assert (DOCS / name).read_text() == text, f"docs/{name} is stale: run make docs"


def test_the_claw_page_names_every_call_in_the_stubs():
    stubs = "".join(stub.read_text() for stub in (TREE / "typings/claw").glob("*.pyi"))
    calls = set(re.findall(r"^def ([a-z]\w*)", stubs, re.MULTILINE))
    named = set(re.findall(r"(\w+)\(", (DOCS / "reference/claw.md").read_text()))
    assert calls
    assert calls - named == set()


def test_every_link_within_the_project_leads_somewhere():
    def leads_somewhere(page, target):
        name, _, anchor = target.partition("#")
        file = page.parent / name if name else page
        return file.exists() and (not anchor or anchor in anchors(file))

    found = [(page, target) for page in PAGES for target in links(page)]
    assert found
    assert [(str(page), to) for page, to in found if not leads_somewhere(page, to)] == []


def test_the_index_lists_every_page():
    index = DOCS / "README.md"
    assert set(DOCS.rglob("*.md")) - linked_files(index) == {index}


def test_every_picture_is_shown():
    assert set((DOCS / "images").iterdir()).difference(*map(linked_files, PAGES)) == set()


def test_the_guide_is_short():
    words = sum(len(page.read_text().split()) for page in (DOCS / "guide").glob("*.md"))
    assert 0 < words < MAX_GUIDE_WORDS


def test_the_serial_reference_names_every_command(device):
    reference = (TREE / "docs/reference/serial.md").read_text()
    commands = re.findall(r"\w+", device.request("?")["detail"].partition(":")[2])
    assert len(commands) > 50
    assert [name for name in commands if not re.search(rf'[`"]{name}\b', reference)] == []
