"""A QR code, dark on a white margin as scanners need."""

import lvgl as lv

from ui import theme, widgets

SIZE_PX = 300
MARGIN_PX = 2 * theme.SPACE_SMALL


def qr_code(parent: lv.obj, text: str) -> lv.obj:
    side = SIZE_PX + 2 * MARGIN_PX
    frame = widgets.centered(
        parent, width=side, height=side, bg_color=0xFFFFFF, radius=theme.RADIUS_CONTROL
    )
    code = lv.qrcode(frame)
    code.set_size(SIZE_PX)
    code.set_dark_color(lv.color_hex(0))
    code.set_light_color(lv.color_hex(0xFFFFFF))
    data = text.encode()
    code.update(data, len(data))
    return frame
