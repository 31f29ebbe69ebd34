import shutil

import pytest

from tabclaw.paths import TREE


@pytest.fixture
def tree(tmp_path):
    """A copy of the package `firmware` to edit, which `boot(source=tree)` runs."""
    shutil.copytree(TREE / "firmware", tmp_path / "firmware")
    return tmp_path
