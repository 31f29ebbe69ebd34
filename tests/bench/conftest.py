"""`make bench`: each function of a bench_*.py reports figures, which end up in one table.

A size, count or ratio that misses its target fails the run. A time depends on the computer, so its
miss is only printed.
"""

import pytest

TIMED_UNITS = {"s", "ms", "ms of CPU", "a second", "frames a second", "% of CPU", "in a run"}

_rows = []


@pytest.fixture
def figure():
    misses = []

    def report(name, value, unit="", at_most=None, at_least=None, note=""):
        target, is_met, verdict = "", True, ""
        if at_most is not None:
            target, is_met = f"at most {at_most:,}", value <= at_most
        elif at_least is not None:
            target, is_met = f"at least {at_least:,}", value >= at_least
        shown = f"{value:,.0f}" if value == int(value) or value >= 100 else f"{value:.3g}"
        if not is_met and unit in TIMED_UNITS:
            verdict = "slow"
        elif not is_met:
            verdict = "MISSED"
            misses.append(f"{name.strip()}: {shown}, but the target is {target}")
        _rows.append((name, f"{shown} {unit}".strip(), target, f"{verdict} {note}".strip()))

    yield report
    if misses:  # Only now, so that the function's later figures reach the table too.
        pytest.fail("\n".join(misses), pytrace=False)


def pytest_terminal_summary(terminalreporter):
    if _rows:
        rows = [("Figure", "Measured", "Target", ""), *_rows]
        widths = [max(map(len, column)) for column in zip(*rows)]
        terminalreporter.write_line("")
        for row in rows:
            terminalreporter.write_line("  ".join(map(str.ljust, row, widths)).rstrip())
