"""The receipts about apps. An app that a request changes has one, which says if it was checked."""

from typing import TYPE_CHECKING

from agent.receipts import DONE, WARNING, Receipt, quoted

if TYPE_CHECKING:
    from firmware.features.app_making.evidence import AppTrial


def of_change(name: str, title: str, trial: AppTrial | None = None) -> Receipt:
    done = "Made" if trial and trial.is_new else "Changed"
    is_checked = trial and not trial.gap(None)
    state = "checked" if is_checked else "not checked"
    state = "it failed its check" if trial and trial.fault else state
    words = f"{done} the app {quoted(title)}: {state}"
    return Receipt(words, DONE if is_checked else WARNING, "app " + name, name)


def of_deletion(name: str, title: str) -> Receipt:
    return Receipt("Deleted the app " + quoted(title), about="app " + name)


def of_use(tool: str, verb: str, name: str) -> Receipt:
    """It is dropped where the use was part of a check."""
    return Receipt(f"{verb} the app {quoted(name)}", about=use(tool, name))


def use(tool: str, name: str) -> str:
    return f"{tool} {name}"
