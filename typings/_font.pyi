def init(font: memoryview, packed: bytes, /) -> None:
    """Makes the memory of a new `lv.font_t` read its glyphs from `packed`, which must stay."""
