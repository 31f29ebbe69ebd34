"""Fixtures for tests of how conversations are stored."""

import functools
import inspect
import random
import re
import textwrap
from pathlib import Path

import pytest

from tabclaw.sim import sources


async def _on_rig(rig_source, source, name, arguments):
    class Module:
        pass

    rig, names = Module(), {}
    exec(rig_source, names)
    for key, value in names.items():
        setattr(rig, key, value)
    scope = {}
    exec(source, scope)
    return await scope[name](rig, *arguments)


@pytest.fixture
def rig(micropython):
    """Like `micropython`, for an async function whose first argument is the module rig.py."""

    rig_source = Path(__file__).with_name("rig.py").read_text()
    source_lines = functools.cache(inspect.getsourcelines)  # A long run may outlast an edit.

    def run(function, *arguments):
        lines, first_line = source_lines(function)
        source = "\n" * (first_line - 1) + textwrap.dedent("".join(lines))
        return micropython(_on_rig, rig_source, source, function.__name__, arguments)

    return run


@pytest.fixture(scope="session")
def prose(built, tmp_path_factory):
    """The path of real English: the sentences of MicroPython's manual and Python's library.

    They are shuffled, so that they compress no better than talk that keeps changing its subject.
    """
    sentences = set()
    library = Path(inspect.__file__).parent
    for page in [*(sources.micropython() / "docs").rglob("*.rst"), *library.glob("*.py")]:
        text = " ".join(re.sub(r":\w+:|[`*#]", "", page.read_text()).split())
        found = re.findall(r"(?<=\. )[A-Z][\w ,;:'()-]{30,300}\.(?= )", text, re.ASCII)
        sentences.update(found)
    shuffled = sorted(sentences)
    random.Random(1).shuffle(shuffled)
    path = tmp_path_factory.mktemp("prose") / "prose.txt"
    path.write_text(" ".join(shuffled))
    return str(path)
