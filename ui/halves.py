"""Two columns that stand one above the other, and in landscape side by side."""

import lvgl as lv

from ui import theme, widgets


def halves(parent: lv.obj, fills: bool = False) -> tuple[lv.obj, lv.obj]:
    """With `fills` they take the height that is left, and the first gets what the second spares."""
    look = {"flex_cross_place": widgets.CENTER, "flex_track_place": widgets.CENTER}
    pair = widgets.column(parent, flex_grow=int(fills), pad_gap=theme.SPACE_SMALL, **look)
    first, second = widgets.stack(pair), widgets.stack(pair)

    def arrange(is_landscape: bool) -> None:
        pair.set_flex_flow(lv.FLEX_FLOW.ROW if is_landscape else lv.FLEX_FLOW.COLUMN)
        first.set_flex_grow(int(is_landscape or fills))
        first.set_height(widgets.FULL if fills else widgets.FIT)
        second.set_flex_grow(int(is_landscape))

    widgets.when_turned(pair, arrange)
    return first, second
