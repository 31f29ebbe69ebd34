"""Which model answered a turn, in the words for each audience."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agent.providers.service import ModelService
    from system.shapes import JsonOut


class Answerer:
    """`detour` says why the fallback was asked. An owner of one model needs no `byline`."""

    def __init__(self, service: ModelService, detour: str, has_others: bool) -> None:
        self._model = service.model
        self._label = service.label
        self._detour = detour
        self.byline = f"Answered by {service.title}" if has_others else ""
        if detour:
            self.byline = f"Answered by the fallback, {service.title}, as {detour}."

    def describe(self) -> JsonOut:
        return {"model": self._model, "service": self._label, "fallback": bool(self._detour)}

    def remark(self, sees_private: bool) -> str:
        """What follows a reply on a chat service. Others learn nothing of the owner's accounts."""
        if not self._detour:
            return ""
        return "\n\n" + (self.byline if sees_private else "Answered by the fallback model.")
