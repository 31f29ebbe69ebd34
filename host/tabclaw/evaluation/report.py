"""The table of results."""

from collections.abc import Sequence

from tabclaw.evaluation.trial import Result

_ROW = "{:<22}{:>9}{:>7}{:>11}{:>9}  {}"
HEADING = _ROW.format("Task", "Passed", "Steps", "Bytes", "Seconds", "").rstrip()


def row(result: Result) -> str:
    return _row(result.task, "yes" if result.passed else "no", [result], result.fault)


def total(title: str, results: Sequence[Result]) -> str:
    return _row(title, f"{sum(each.passed for each in results)} of {len(results)}", results)


def _row(title: str, passed: str, results: Sequence[Result], fault: str = "") -> str:
    steps = sum(each.steps for each in results)
    sent = f"{sum(each.sent_bytes for each in results):,}"
    seconds = f"{sum(each.seconds for each in results):.1f}"
    return _ROW.format(title, passed, steps, sent, seconds, fault).rstrip()
