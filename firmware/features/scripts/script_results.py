"""How a script's ending is put to the model."""

from typing import TYPE_CHECKING, Any

from system import jsontext, text

if TYPE_CHECKING:
    from apps.runtime.run import Run

MAX_RESULT_BYTES = 4096


def returned(run: Run) -> dict[str, Any]:
    if run.result is None:
        return {}
    written = jsontext.dumps(run.result)
    if len(written.encode()) > MAX_RESULT_BYTES:
        return {"result": text.clip(written, MAX_RESULT_BYTES), "result_truncated": True}
    return {"result": run.result}
