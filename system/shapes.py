"""The types of JSON at the firmware's edge. Import them under TYPE_CHECKING only."""

from typing import Any, Mapping

JsonIn = dict[str, Any]  # An object from outside or from the flash, whose members need a check.
JsonOut = Mapping[str, object]  # An object that is only ever encoded.
