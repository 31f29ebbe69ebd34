"""The speech services' settings, as a browser fills them in."""

from typing import TYPE_CHECKING

from channels.kind import SECRET, TEXT, URL
from channels.web.form import Form
from firmware.features.voice.service import TO_SPEECH, TO_TEXT, Direction

if TYPE_CHECKING:
    from system.settings import Settings
    from system.shapes import JsonOut


def _form(direction: Direction, own_label: str) -> Form:
    def complete(settings: Settings, values: JsonOut) -> JsonOut:
        return direction.changes(settings, {key.partition("_")[2]: values[key] for key in values})

    keys = [f"{direction.name}_{field}" for field in direction.fields]
    fields = zip(keys, ("Address", "Model", own_label, "API key"), (URL, TEXT, TEXT, SECRET))
    return Form(direction.name, direction.title, *fields, complete=complete)


FORMS = (_form(TO_TEXT, "Language"), _form(TO_SPEECH, "Voice"))
