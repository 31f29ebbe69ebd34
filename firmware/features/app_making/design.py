"""The design system, as a model reads it. It is guidance: only ui_inspect gives evidence."""

from typing import TYPE_CHECKING, Collection

from apps.runtime.reference import topics
from firmware.features.app_making.templates import TEMPLATES
from system.errors import Failure
from ui import theme

if TYPE_CHECKING:
    from apps.runtime.service import Service
    from system.shapes import JsonIn, JsonOut

MAX_PAGE_TOKENS = 12
_BASIC_TOPICS = ("app", "ui", "services", "icons")

_USES = {
    "color.background": "The screen",
    "color.surface": "Cards and rows",
    "color.surface_raised": "A control on a card",
    "color.border": "Dividers and tracks",
    "color.primary": "The one main action. A fill, too dark for small text",
    "color.text": "Text",
    "color.muted": "Secondary text",
    "color.success": "Done, or good",
    "color.warning": "Needs attention",
    "color.danger": "Failed, or destructive",
    "type.body": "Ordinary text",
    "type.title": "One for each screen",
    "space.small": "Between related things",
    "space.large": "Between groups, and inside a card",
    "radius.control": "Buttons and rows",
    "radius.card": "Cards",
    "touch.min": "The shortest side of anything touched",
    "time.transition": "Milliseconds for a change of state",
}

_GUIDES = {
    "layout": (
        "The content area is 664x1104 and a column. Build with row and column, and let grow=1 "
        "take what is left; keep x and y for game pieces. To centre, use a column with "
        'align="center", justify="center", grow=1. Put what may outgrow the screen in '
        "column(scroll=True, grow=1). The main action goes last, under the thumb. For another "
        "screen, ui.clear() and build again. Give name= to whatever you will check or tap."
    ),
    "type": (
        "One title a screen, heading for a card's main fact, body for the rest, small for "
        "captions. Lines are 61, 46, 38 and 32 px high. Leave a label's height unset so that it "
        "wraps. A button needs ui.text_width(text, 'bold') + 40 px; three fit in a row."
    ),
    "color": (
        "Use tokens for controls and text, so the app matches the device; art may have its own "
        "palette. Text needs contrast 4.5, or 3 as a heading or title. On a bright fill use "
        "color.background for text. Never say something by colour alone."
    ),
    "interaction": (
        "Every touch changes something at once. Handlers must return quickly: use ui.every and "
        "ui.after, never a loop with sleep. Time things with time.ticks_ms, not by counting ticks. "
        "One primary button a screen; confirm what cannot be undone. Show an empty state, not a "
        "blank. Keep progress in claw.state, as leaving ends the app. Catch OSError around "
        "claw.http, claw.tools and claw.agent, and say what failed."
    ),
    "games": (
        "Keep the rules in plain functions over plain data, and redraw from that data with one "
        "ui.draw. Put the board on a canvas and its words in text operations, not in labels over "
        "it. Put the score in a named label, so that ui_inspect shows what a swipe did. Offer a "
        "new game, say when it is over, and keep the best score. Act in on_press, not on_tap, "
        "where speed counts. Split a long game: main.py, and modules that it imports."
    ),
}

_CHECKS = {
    "clipped_text": "ui_inspect check: text fits its place, and has no missing_glyph",
    "out_of_bounds": "ui_inspect check: a widget lies within its parent, unless that scrolls",
    "overlap": "ui_inspect check: no widget covers a quarter of another",
    "small_target": "ui_inspect check: a control is at least touch.min each way",
    "low_contrast": "ui_inspect check: text has contrast 4.5, or 3 if it is large",
    "centering": "ui_inspect assert_center: measures whether a widget is centred",
    "ready": "app_start: the latest revision reaches READY, not in the foreground",
    "no_crash": "app_last_crash: empty for that run, after the last tap or swipe",
}


def look_up(services: dict[str, Service], options: JsonIn) -> JsonOut:
    action, name = options["action"], options.get("name")
    if action == "catalog":
        return {
            "templates": {name: TEMPLATES[name][0] for name in TEMPLATES},
            "guides": sorted(_GUIDES),
            "reference_topics": list(topics(services)),
            "tokens": len(theme.TOKENS),
            "checks": sorted(_CHECKS),
        }
    if action == "tokens":
        return _tokens(options.get("offset", 0))
    if action == "checks":
        return {"checks": _CHECKS, "not_checked": "Optical balance, art, and how it feels to use"}
    if action == "template":
        return {"name": name, "source": TEMPLATES[_among(name, TEMPLATES)][1]}
    if action == "guide":
        return {"name": name, "text": _GUIDES[_among(name, _GUIDES)]}
    texts = topics(services)
    if name and name not in texts:
        raise Failure("not_found", f"the topics are {', '.join(texts)}.")
    if name:
        return {"text": texts[name]}
    others = [topic for topic in texts if topic not in _BASIC_TOPICS]
    return {"text": "".join(texts[topic] for topic in _BASIC_TOPICS), "more": others}


def _tokens(offset: int) -> JsonOut:
    names = sorted(theme.TOKENS)
    page = []
    for name in names[offset : offset + MAX_PAGE_TOKENS]:
        value = theme.TOKENS[name]
        shown = f"0x{value:06X}" if name.startswith("color.") else value
        page.append({"name": name, "value": shown, "use": _USES[name]})
    end = offset + MAX_PAGE_TOKENS
    return {"tokens": page, "total": len(names), "next_offset": end if end < len(names) else None}


def _among(name: str | None, names: Collection[str]) -> str:
    if name is None or name not in names:
        raise Failure("not_found", "name must be one of: " + ", ".join(sorted(names)) + ".")
    return name
