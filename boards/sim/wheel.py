"""The mouse wheel of the simulator's page. A finger played in its place could press something."""

import lvgl as lv

_ROW_PX = 120  # Of the wheel's travel, for each row of a picker.
_unused_px = 0  # A touchpad sends less than a row at a time.


def turn(x: int, y: int, down_px: int) -> None:
    """Scrolls what a finger at that point would."""
    point = lv.point_t()
    point.x, point.y = x, y
    widget = lv.indev_search_obj(lv.layer_top(), point)
    widget = widget or lv.indev_search_obj(lv.screen_active(), point)
    if isinstance(widget, lv.roller):
        _turn_picker(widget, down_px)
        return
    while widget and not _can_scroll(widget, down_px):
        widget = widget.get_parent()
    if widget:
        widget.scroll_by_bounded(0, -down_px, False)


def _turn_picker(picker: lv.obj, down_px: int) -> None:
    global _unused_px
    _unused_px += down_px
    if rows := int(_unused_px / _ROW_PX):
        _unused_px -= rows * _ROW_PX
        picker.set_selected(max(0, picker.get_selected() + rows), False)
        picker.send_event(lv.EVENT.VALUE_CHANGED, None)


def _can_scroll(widget: lv.obj, down_px: int) -> bool:
    if not (widget.has_flag(lv.obj.FLAG.SCROLLABLE) and widget.get_scroll_dir() & lv.DIR.VER):
        return False
    return bool((widget.get_scroll_bottom() if down_px > 0 else widget.get_scroll_top()) > 0)
