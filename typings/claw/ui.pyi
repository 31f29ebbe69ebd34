import builtins
from typing import Any, Callable, Literal, Sequence, TypedDict, Unpack

WIDTH: int
HEIGHT: int

_Widget = int | str  # An id or a name.
_Color = int | str  # 0xRRGGBB or a token.
_Size = float | Literal["fill", "fit"]
_Text = str | float
_Role = Literal["small", "body", "bold", "heading", "title", "numerals", "mono"]
_Align = Literal["start", "center", "end"]
_Justify = _Align | Literal["between", "evenly"]
_Touch = Callable[..., Any] | None  # That of a canvas gets x and y.
_Drag = Callable[[int, int, int, int], Any] | None  # x, y, dx, dy
_Series = Sequence[float | None]

class _Placed(TypedDict, total=False):
    parent: _Widget
    name: str
    x: float
    y: float
    grow: int
    color: _Color
    bg: _Color
    radius: float
    on_press: _Touch
    on_release: _Touch
    on_long_press: _Touch
    on_drag: _Drag

class _Shared(_Placed, total=False):
    w: _Size
    h: _Size

def label(
    text: _Text = "",
    role: _Role = "body",
    align: Literal["left", "center", "right"] = ...,
    **shared: Unpack[_Shared],
) -> int: ...
def button(
    text: _Text = "",
    on_tap: Callable[[], Any] | None = None,
    kind: Literal["primary", "secondary", "danger"] = "primary",
    **shared: Unpack[_Shared],
) -> int: ...
def slider(
    value: int = ...,
    min: int = 0,
    max: int = 100,
    on_change: Callable[[int], Any] | None = None,
    **shared: Unpack[_Shared],
) -> int: ...
def switch(
    value: bool = False, on_change: Callable[[bool], Any] | None = None, **shared: Unpack[_Shared]
) -> int: ...
def textarea(
    text: _Text = "",
    placeholder: str = "",
    multiline: bool = False,
    on_change: Callable[[str], Any] | None = None,
    on_submit: Callable[[str], Any] | None = None,
    **shared: Unpack[_Shared],
) -> int: ...
def list(
    items: Sequence[_Text] = (),
    on_select: Callable[[int], Any] | None = None,
    **shared: Unpack[_Shared],
) -> int: ...
def image(
    source: str | Sequence[str] = (),
    palette: dict[str, _Color] | None = None,
    scale: int = 8,
    fit: Literal["contain", "cover"] = "contain",
    **shared: Unpack[_Shared],
) -> int: ...
def chart(
    values: _Series | Sequence[_Series] = (),
    kind: Literal["line", "bar"] = "line",
    min: float | None = None,
    max: float | None = None,
    times: Sequence[int] | None = None,
    labels: Sequence[_Text] | None = None,
    names: Sequence[str] = (),
    colors: Sequence[_Color] = (),
    unit: str = "",
    axes: bool = True,
    **shared: Unpack[_Shared],
) -> int: ...
def row(
    gap: float = 16,
    pad: float = 0,
    align: _Align = "center",
    justify: _Justify = "start",
    scroll: bool = False,
    **shared: Unpack[_Shared],
) -> int: ...
def column(
    gap: float = 16,
    pad: float = 0,
    align: _Align = "start",
    justify: _Justify = "start",
    scroll: bool = False,
    **shared: Unpack[_Shared],
) -> int: ...
def canvas(
    w: _Size = 320,
    h: _Size = 320,
    on_tap: Callable[[int, int], Any] | None = None,
    **shared: Unpack[_Placed],
) -> int: ...
def draw(widget: _Widget, ops: Sequence[Sequence[Any]]) -> None: ...
def plot(
    widget: _Widget,
    values: _Series | Sequence[_Series],
    times: Sequence[int] | None = None,
    labels: Sequence[_Text] | None = None,
) -> None: ...
def background(path: str | None, dim: float = 50) -> None: ...
def set_text(widget: _Widget, text: _Text) -> None: ...
def get_text(widget: _Widget) -> str: ...
def set_value(widget: _Widget, value: Any) -> None: ...
def get_value(widget: _Widget) -> Any: ...
def set_pos(widget: _Widget, x: float, y: float) -> None: ...
def set_size(widget: _Widget, w: _Size | None = None, h: _Size | None = None) -> None: ...
def get_box(widget: _Widget) -> builtins.list[int]: ...
def set_color(widget: _Widget, color: _Color | None = None, bg: _Color | None = None) -> None: ...
def set_visible(widget: _Widget, visible: bool) -> None: ...
def set_enabled(widget: _Widget, enabled: bool) -> None: ...
def set_text_role(widget: _Widget, role: _Role) -> None: ...
def set_mono(widget: _Widget, on: bool = True) -> None: ...
def delete(widget: _Widget) -> None: ...
def clear(widget: _Widget | None = None) -> None: ...
def on_tap(widget: _Widget, handler: Callable[..., Any] | None) -> None: ...
def on_press(widget: _Widget, handler: _Touch) -> None: ...
def on_release(widget: _Widget, handler: _Touch) -> None: ...
def on_long_press(widget: _Widget, handler: _Touch) -> None: ...
def on_drag(widget: _Widget, handler: _Drag) -> None: ...
def on_swipe(handler: Callable[[str], Any] | None) -> None: ...
def every(ms: float, handler: Callable[[], Any]) -> int: ...
def after(ms: float, handler: Callable[[], Any]) -> int: ...
def cancel(timer: int | None) -> None: ...
def text_width(text: _Text, role: _Role = "body") -> int: ...
def theme(token: str) -> Any: ...
