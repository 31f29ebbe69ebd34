"""The types of JSON at the firmware's edge."""

from typing import TYPE_CHECKING, Any, Mapping

if TYPE_CHECKING:
    JsonIn = dict[str, Any]  # From outside or from the flash, so its members need a check.
    JsonOut = Mapping[str, object]  # Only ever encoded.
else:
    JsonIn = JsonOut = dict
