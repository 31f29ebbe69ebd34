"""`make bench` fails on a size, count or ratio, and never on a time."""

import subprocess
import sys

import pytest

from tabclaw.paths import TREE


@pytest.mark.parametrize(
    ("arguments", "verdict", "status"),
    [
        ("8, 'KB', at_most=8", "at most 8", 0),
        ("9, 'KB', at_most=8", "MISSED", 1),
        ("0.5, at_least=0.72", "MISSED", 1),
        ("9, 'ms', at_most=8", "slow", 0),
    ],
)
def test_a_figure_decides_the_exit_status(tmp_path, arguments, verdict, status):
    bench = tmp_path / "test_it.py"
    bench.write_text(f"def test_it(figure): figure('First', {arguments}); figure('Second', 1)")
    options = ["--disable-plugin-autoload", "-p", "tests.bench.conftest"]
    command = [sys.executable, "-m", "pytest", *options, bench]
    run = subprocess.run(command, cwd=TREE, capture_output=True, text=True)
    assert run.returncode == status
    assert f"{verdict}\nSecond" in run.stdout
