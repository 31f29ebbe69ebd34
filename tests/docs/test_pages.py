"""The manual's generated pages are current, and its links lead somewhere."""

import re

from tabclaw.paths import TREE
from tests.docs.references import DOCS, pages

PAGES = [TREE / "README.md", *sorted(DOCS.rglob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_generated_pages_are_current(built, tmp_path):
    for name, text in pages(built, tmp_path).items():
        assert (DOCS / name).read_text() == text, f"docs/{name} is stale: run make docs"


def test_every_link_within_the_project_leads_somewhere():
    links = [
        (page, target)
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:)(\S+?)\)", re.sub("`.*?`", "", prose(page)))
    ]

    def leads_somewhere(page, target):
        name, _, anchor = target.partition("#")
        file = page.parent / name if name else page
        return file.exists() and (not anchor or anchor in anchors(file))

    assert links
    assert [(page.name, to) for page, to in links if not leads_somewhere(page, to)] == []
