"""claw.ui. typings/claw/ui.pyi gives each call's signature."""

from typing import TYPE_CHECKING, Awaitable, Callable

from apps.runtime import checks, places
from apps.runtime.view import basic, canvas, chart, finger, inputs, look, pictures
from apps.runtime.view.stage import Stage
from ui import theme

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from apps.runtime.view.surface import Surface
    from apps.runtime.view.widget import Widget
    from drivers.camera.broker import Camera
    from system.clock import Clock
    from system.shapes import JsonIn

MIN_TIMER_MS = 10
MAX_TIMER_MS = 24 * 3600 * 1000

_KINDS: dict[str, type[Widget]] = {
    kind.kind: kind
    for kind in (
        basic.Label,
        basic.Button,
        basic.Row,
        basic.Column,
        inputs.Slider,
        inputs.Switch,
        inputs.TextArea,
        inputs.List,
        pictures.Image,
        chart.Chart,
        canvas.Canvas,
    )
}
_SHARED_KEYWORDS = ("parent", "name", "x", "y", "w", "h", "grow", "color", "bg", "radius")
_FUNCTIONS = """WIDTH HEIGHT after background cancel clear delete draw every get_box get_text
    get_value on_swipe on_tap plot set_color set_enabled set_mono set_pos set_size set_text
    set_text_role set_value set_visible text_width theme"""


class ClawUi:
    """One run's widgets and timers."""

    CALLS = tuple(sorted(_KINDS) + _FUNCTIONS.split()) + finger.EVENTS

    def __init__(self, run: Run, camera: Camera, clock: Clock) -> None:
        self._run = run
        self._camera = camera  # It has the decoder.
        if run.surface:
            run.surface.clock = clock

    def __getattr__(self, kind: str) -> Callable[..., object]:
        if kind in finger.EVENTS:
            return lambda widget, handler: self._find(widget).listen_for_finger(kind, handler)
        if kind not in _KINDS:
            raise AttributeError(kind)
        return lambda *arguments, **keywords: self._create(kind, arguments, keywords)

    def WIDTH(self) -> int:
        return Stage.WIDTH

    def HEIGHT(self) -> int:
        return Stage.HEIGHT

    def set_text(self, widget: object, text: object) -> None:
        self._find(widget).set_text(text)

    def get_text(self, widget: object) -> str | None:
        self._find(widget).require_text()
        return self._find(widget).text

    def set_value(self, widget: object, value: object) -> Awaitable[None] | None:
        target = self._find(widget)
        if isinstance(target, pictures.Image) and pictures.is_path(value):
            return self._load(target, value)
        if isinstance(target, chart.Chart):
            return target.replot(value)
        target.set_value(value)
        return None

    def get_value(self, widget: object) -> object:
        return self._find(widget).value

    def set_pos(self, widget: object, x: object, y: object) -> None:
        self._find(widget).set_pos(x, y)

    def set_size(self, widget: object, w: object = None, h: object = None) -> None:
        self._find(widget).set_size(w, h)

    def get_box(self, widget: object) -> tuple[int, int, int, int]:
        return self._surface.box(self._find(widget).obj)

    def set_color(self, widget: object, color: object = None, bg: object = None) -> None:
        self._find(widget).set_color(color, bg)

    def set_visible(self, widget: object, visible: object) -> None:
        self._find(widget).set_visible(bool(visible))

    def set_enabled(self, widget: object, enabled: object) -> None:
        self._find(widget).set_enabled(bool(enabled))

    def set_text_role(self, widget: object, role: object) -> None:
        self._find(widget).set_role(role)

    def set_mono(self, widget: object, on: object = True) -> None:
        self._find(widget).set_role("mono" if on else "body")

    async def draw(self, widget: object, ops: object) -> None:
        target = self._find(widget)
        if not isinstance(target, canvas.Canvas):
            raise ValueError(f"a {target.kind} is not a canvas")
        await target.draw(ops)

    async def plot(
        self, widget: object, values: object, times: object = None, labels: object = None
    ) -> None:
        target = self._find(widget)
        if not isinstance(target, chart.Chart):
            raise ValueError(f"a {target.kind} is not a chart")
        await target.plot(values, times, labels)

    async def background(self, path: object, dim: object = 50) -> None:
        image = self._surface.backdrop()
        image.dim = checks.integer(dim, "dim", 0, 100)
        if path is None:
            image.set_value(())
        else:
            await self._load(image, path)

    def delete(self, widget: object) -> None:
        self._surface.remove(self._find(widget))

    def clear(self, widget: object = None) -> None:
        children = self._surface.top_level if widget is None else self._find(widget).children
        while children:
            self._surface.remove(children[-1])

    def on_tap(self, widget: object, handler: object) -> None:
        self._find(widget).listen_for_taps(handler)

    def on_swipe(self, handler: object) -> None:
        earlier = self._surface.on_swipe
        self._surface.on_swipe = None if handler is None else checks.callback(handler)
        if earlier:
            earlier.release()

    def every(self, ms: object, handler: object) -> int:
        return self._add_timer(ms, handler, repeats=True)

    def after(self, ms: object, handler: object) -> int:
        return self._add_timer(ms, handler, repeats=False)

    def cancel(self, timer: int) -> None:
        self._run.inbox.cancel_timer(timer)

    def text_width(self, text: object, role: object = "body") -> int:
        return look.text_width(checks.text(text), look.role(role))

    def theme(self, token: object) -> object:
        return theme.TOKENS[checks.choice(token, "token", theme.TOKENS)]

    @property
    def _surface(self) -> Surface:
        return _surface_of(self._run)

    def _find(self, widget: object) -> Widget:
        return self._surface.find(widget)

    def _add_timer(self, ms: object, handler: object, repeats: bool) -> int:
        period_ms = max(MIN_TIMER_MS, checks.integer(ms, "ms", 0, MAX_TIMER_MS))
        _surface_of(self._run)  # Only a run with the screen waits for events.
        return self._run.inbox.add_timer(checks.callback(handler), period_ms, repeats)

    def _create(self, kind: str, arguments: tuple[object, ...], keywords: JsonIn) -> object:
        shared = {key: keywords.pop(key, None) for key in _SHARED_KEYWORDS + finger.EVENTS}
        surface = self._surface
        widget = surface.add(_KINDS[kind], shared["parent"], shared["name"])
        try:
            widget.build(
                widget.parent.obj if widget.parent else surface.root, *arguments, **keywords
            )
            _arrange(widget, shared)
        except Exception:
            surface.remove(widget)
            raise
        if widget.field and surface.page and not surface.page.field:
            surface.page.field = widget.field  # Where a real keyboard types.
        if isinstance(widget, pictures.Image) and pictures.is_path(widget.value):
            return self._filled(widget, self._load(widget, widget.value))
        if isinstance(widget, chart.Chart):
            return self._filled(widget, widget.plot_first())
        return widget.id

    async def _filled(self, widget: Widget, filling: Awaitable[None]) -> int:
        try:
            await filling
        except Exception:
            self._surface.remove(widget)
            raise
        return widget.id

    async def _load(self, image: pictures.Image, path: object) -> None:
        found = await places.find(self._run, path, places.PICTURES)
        await image.load(self._camera, found.medium, found.path, is_private=found.is_on_card)
        image.note_path(path)


def _surface_of(run: Run) -> Surface:
    if not run.surface:
        raise OSError("this run has no screen")
    return run.surface


def _arrange(widget: Widget, shared: JsonIn) -> None:
    if shared["x"] is not None or shared["y"] is not None:
        widget.set_pos(shared["x"] or 0, shared["y"] or 0)
    widget.set_size(shared["w"], shared["h"])
    widget.choose_width()
    widget.set_color(shared["color"], shared["bg"])
    if shared["grow"] is not None:
        share = int(shared["grow"]) if type(shared["grow"]) is bool else shared["grow"]
        widget.obj.set_flex_grow(checks.integer(share, "grow", 0, 100))
    if shared["radius"] is not None:
        widget.obj.set_style_radius(look.length(shared["radius"], "radius"), 0)
    for event in finger.EVENTS:
        if shared[event] is not None:
            widget.listen_for_finger(event, shared[event])
