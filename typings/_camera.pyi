"""The SC202CS and the JPEG engines (drivers/camera). Pixels are RGB565. Failures are OSErrors.

`start`, `shoot`, `decode_into` and `encode` block their thread. Leave the camera alone during the
first two.
"""

def start() -> None: ...
def stop() -> None: ...
def preview_into(pixels: bytearray | memoryview, width: int, height: int, mirror: bool, /) -> bool:
    """False if no new frame waits."""

def shoot(quarter_turns: int, /) -> int:
    """The size of the JPEG, which stays outside the Python heap until `stop`."""

def photo_into(piece: bytearray | memoryview, offset: int, /) -> int: ...
def begin_file(size: int, /) -> None:
    """Makes room for the JPEG that `decode_into` reads, outside the Python heap."""

def add_to_file(piece: memoryview, /) -> None: ...
def drop_file() -> None: ...
def measure_file() -> tuple[int, int]: ...
def decode_into(
    pixels: bytearray | memoryview, width: int, height: int, quarter_turns: int, mirror: bool, /
) -> None:
    """Covers `pixels` with the middle of the picture."""

def dim(pixels: bytearray, width: int, height: int, percent: int, /) -> None: ...
def encode(pixels: bytearray, width: int, height: int, /) -> bytes:
    """A JPEG. It takes the place of the file, so follow it with `drop_file`."""

_PngFormat = tuple[int, int, int, bytearray, int]  # As png_format_t in core/png.h.

def unfilter_png(format: _PngFormat, row: bytearray, above: bytearray, /) -> None: ...
def sample_png(
    format: _PngFormat, row: bytearray, left: int, step: int, pixels: memoryview, has_alpha: bool, /
) -> None: ...
def base64_into(text: bytearray, data: bytes | bytearray | memoryview, /) -> int:
    """`text` needs room for a closing zero."""
