"""How long a reply may be, and how hard the model thinks."""

from typing import TYPE_CHECKING

from system import keys
from ui import widgets
from ui.settings.store import option

if TYPE_CHECKING:
    from ui.page import Page
    from ui.parts import ScreenParts

_CAPS = (0, 4096, 16_384, 32_768)
_EFFORTS = {"default": "The model's own", "low": "Low", "medium": "Medium", "high": "High"}


def summary(parts: ScreenParts) -> str:
    effort = parts.settings[keys.LLM_EFFORT]
    thinking = "usual" if effort == "default" else effort
    return f"{_tokens(parts.model.service().output_tokens)}, {thinking} thinking"


def build(page: Page, parts: ScreenParts) -> None:
    body, settings, service = page.layout("Replies"), parts.settings, parts.model.service()
    widgets.caption(body, "The longest reply, with its thinking. Writing an app takes the most.")
    for cap in _CAPS:
        allowed = service.output_within(cap)
        detail = f"This model's window allows {_tokens(allowed)}" if allowed < cap else ""
        title = _tokens(cap) if cap else f"Automatic ({_tokens(allowed)})"
        option(page, body, settings, keys.LLM_MAX_TOKENS, cap, title, detail)
    if not service.profile.takes_effort(service.model):
        widgets.caption(body, "This model has no setting for how hard it thinks.")
        return
    widgets.caption(body, "Thinking. More is slower, and costs more.")
    for effort in ("default", "low", "medium", "high"):
        option(page, body, settings, keys.LLM_EFFORT, effort, _EFFORTS[effort])


def _tokens(count: int) -> str:
    return f"{count:,} tokens"
